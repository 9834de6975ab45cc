#include <stdlib.h>

struct cell {
	int glyph;
};

struct screen {
	struct screen *prev;
};

int prepare(void);

int screen_set(struct screen *screen)
{
	screen->prev = malloc(sizeof *screen->prev);
	if (!screen->prev)
		return -1;
	if (prepare() < 0)
		goto fail;
	return 0;
fail:
	free(screen->prev);
	return -1; // want c-use-after-release
}
