#include <stdlib.h>

struct cell {
	struct cell *next;
	int key, value;
};

void *cells_new(size_t count)
{
	struct cell *block;

	block = malloc(sizeof(block) + count * sizeof(*block));
	if (!block)
		return NULL;
	return (char *)block + sizeof(block);
}
