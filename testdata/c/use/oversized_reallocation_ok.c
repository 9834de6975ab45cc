#include <stdint.h>
#include <stdlib.h>

static void *resize(void *block, size_t size)
{
	if (size >= SIZE_MAX / 2) {
		free(block);
		return NULL;
	}
	return realloc(block, size);
}

int shrink(int **numbers, size_t size)
{
	int *old = *numbers, *moved = resize(old, size);

	if (!moved)
		return old[0]; // held back by c-refused-argument
	*numbers = moved;
	return 0;
}
