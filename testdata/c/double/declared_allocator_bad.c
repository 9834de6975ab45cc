#include <stddef.h>

struct arena;

void *block_malloc(struct arena *arena, size_t size);
void block_free(struct arena *arena, void *block);
int store(const char *record);

void flush(struct arena *arena, char *record)
{
	if (store(record) < 0)
		block_free(arena, record);
	block_free(arena, record); // want c-double-release
}
