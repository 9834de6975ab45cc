#include <stdlib.h>
#include <string.h>

char *find_in_copy(char *text, const char *word)
{
	char *copy = strdup(text), *hit;

	if (!copy)
		return NULL;
	hit = strstr(copy, word);
	free(copy);
	return hit; // want c-use-after-release
}
