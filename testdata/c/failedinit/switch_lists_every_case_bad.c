#include <stdlib.h>
#include <string.h>

enum unit { BYTES, BLOCKS, PAGES };

static void describe(enum unit unit, const char *text)
{
	char *name, *copy;

	if (!(copy = text ? strdup(text) : NULL))
		goto out;
	switch (unit) {
	case BYTES:
		name = strdup("bytes");
		break;
	case BLOCKS:
		name = strdup("blocks");
		break;
	case PAGES:
		name = strdup("pages");
		break;
	}
	free(copy);
out:
	free(name); // want c-close-after-failed-init "has not set it"
}

int main(void)
{
	describe(PAGES, NULL);
	return 0;
}
