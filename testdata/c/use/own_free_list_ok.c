#include <stddef.h>

struct chunk {
	struct chunk *following;
};

struct heap {
	struct chunk *spare;
};

void *heap_alloc(struct heap *heap, size_t size)
{
	struct chunk *chunk = heap->spare;

	if (chunk && size <= 64)
		heap->spare = chunk->following;
	return chunk;
}

void heap_free(struct heap *heap, void *block)
{
	struct chunk *chunk = block;

	chunk->following = heap->spare;
	heap->spare = chunk;
}

int last_number(struct heap *heap, int *numbers)
{
	int last = numbers[15];

	heap_free(heap, numbers);
	return last;
}
