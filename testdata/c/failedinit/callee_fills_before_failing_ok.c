#include <stdlib.h>

struct arena {
	struct {
		void *memory;
	} chunks[16];
	void *scratch;
};

static int arena_start(struct arena *arena)
{
	for (int i = 0; i < 16; i++)
		arena->chunks[i].memory = NULL;
	arena->scratch = malloc(64);
	if (!arena->scratch)
		return -1;
	for (int i = 0; i < 16; i++)
		arena->chunks[i].memory = malloc(64);
	return 0;
}

static void arena_free(struct arena *arena)
{
	for (int i = 0; i < 16; i++)
		free(arena->chunks[i].memory);
	free(arena->scratch);
}

void compile(void)
{
	struct arena arena;

	if (arena_start(&arena) < 0)
		goto out;
	compile();
out:
	arena_free(&arena);
}
