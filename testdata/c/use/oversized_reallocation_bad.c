#include <stdint.h>
#include <stdlib.h>

static void *resize(void *block, size_t size)
{
	if (size > 4096) {
		free(block);
		return NULL;
	}
	return realloc(block, size);
}

int shrink(int **numbers, size_t size)
{
	int *old = *numbers, *moved = resize(old, size);

	if (!moved)
		return old[0]; // want c-use-after-release
	*numbers = moved;
	return 0;
}
