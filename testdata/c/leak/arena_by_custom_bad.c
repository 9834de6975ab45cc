// What many functions drop, and none releases, comes from an arena.
#include <stdlib.h>
#include <string.h>

void *arena_alloc(size_t size);

char *scratch_strdup(const char *text)
{
	char *copy = arena_alloc(strlen(text) + 1);

	if (copy)
		strcpy(copy, text);
	return copy;
}

int initial(const char *name)
{
	char *copy = scratch_strdup(name);

	if (!copy)
		return -1;
	if (!copy[0])
		return -2; // want c-leak
	free(copy);
	return 0;
}
