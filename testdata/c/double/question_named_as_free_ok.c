#include <stdbool.h>
#include <stdlib.h>

static char early_heap[256];
static size_t used;

bool heap_holds(const void *block);
void heap_put(void *block);

void *early_alloc(size_t size)
{
	used += size;
	return early_heap + used - size;
}

bool early_free(void *block) { return heap_holds(block); }

void release(void *block)
{
	if (early_free(block))
		return;
	free(block);
}
