#include <stdlib.h>

struct arena;
struct arena *names_arena;
char *arena_strdup(struct arena *arena, const char *text);
char *plain_strdup(const char *text);

int greet(const char *given)
{
	char *name = plain_strdup(given);

	if (!name)
		return -1;
	if (rand())
		return -2; // want c-leak "`name`"
	free(name);
	return 0;
}
