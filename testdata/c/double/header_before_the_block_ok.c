#include <stdlib.h>

struct header { long size; };

static void *tracked_alloc(long size)
{
	struct header *h = malloc(sizeof(*h) + size);
	h->size = size;
	return h + 1;
}

static void tracked_free(void *block)
{
	if (block)
		free((struct header *)block - 1);
}

static void finish(char *name)
{
	tracked_free(name);
}

int main(void)
{
	finish(tracked_alloc(8));
	return 0;
}
