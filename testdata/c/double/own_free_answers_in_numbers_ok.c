#include <stdlib.h>

static void *spare[8];
static unsigned spares;

void *slab_alloc(size_t size)
{
	return spares > 0 && size <= 64 ? spare[--spares] : NULL;
}

int slab_free(void *block)
{
	if (spares == 8)
		return 0;
	spare[spares++] = block;
	return 1;
}

void drop(void *block)
{
	if (!slab_free(block))
		free(block);
}
