#include <stdlib.h>

struct arena { void *blocks[8]; };

static int grow(struct arena *arena)
{
	arena->blocks[0] = malloc(64);
	if (!arena->blocks[0])
		return 0;
	return 1;
}

static int arena_init(struct arena *arena)
{
	for (int i = 0; i < 8; i++)
		arena->blocks[i] = NULL;
	return grow(arena);
}

static void arena_free(struct arena *arena)
{
	for (int i = 0; i < 8; i++)
		if (arena->blocks[i] != NULL)
			free(arena->blocks[i]);
}

int parse(int (*run)(struct arena *))
{
	struct arena arena;
	int status = -1;

	if (!arena_init(&arena))
		goto out;
	status = run(&arena);
out:
	arena_free(&arena);
	return status;
}
