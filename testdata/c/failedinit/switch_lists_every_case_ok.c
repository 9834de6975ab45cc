#include <stdlib.h>
#include <string.h>

enum unit { BYTES, BLOCKS, PAGES };

static void describe(enum unit unit, const char *text)
{
	char *name, *copy;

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
	if (!(copy = text ? strdup(text) : NULL))
		goto out;
	free(copy);
out:
	free(name);
}

int main(void)
{
	describe(PAGES, NULL);
	return 0;
}
