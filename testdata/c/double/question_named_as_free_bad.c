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

void early_free(void *block) { heap_put(block); }

void release(void *block)
{
	early_free(block);
	free(block); // want c-double-release
}
