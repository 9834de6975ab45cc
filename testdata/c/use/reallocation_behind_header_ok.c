#include <stdlib.h>

struct header { long size; };

static void *resize(void *block, size_t size)
{
	char *moved = realloc((struct header *)block - 1, size + sizeof(struct header));

	if (!moved)
		abort();
	return &moved[sizeof(struct header)];
}

int grow(int **numbers, size_t size)
{
	int *old = *numbers, *moved = resize(old, size);

	if (!moved)
		return old[0];
	*numbers = moved;
	return 0;
}
