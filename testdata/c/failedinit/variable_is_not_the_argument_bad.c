#include <stdlib.h>

struct canvas {
	char *pixels;
};

static int draw(struct canvas *target, int width)
{
	struct canvas scratch;

	if (width > 64)
		goto out;
	if (!target) {
		scratch.pixels = calloc(1, 64);
		target = &scratch;
	}
	target->pixels[0] = 1;
out:
	free(scratch.pixels); // want c-close-after-failed-init "has not set it"
	return 0;
}

int main(void)
{
	char pixels[64];
	struct canvas canvas = { pixels };

	return draw(&canvas, 100);
}
