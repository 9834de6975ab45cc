#include <stdlib.h>
#include <string.h>

char *find_in_copy(char *text, const char *word)
{
	char *copy = strdup(text), *hit;

	if (!copy)
		return NULL;
	hit = strstr(copy, word);
	if (hit)
		hit = text + (hit - copy);
	free(copy);
	return hit;
}
