#include <stdlib.h>
#include <string.h>

static char *spell(char *into, size_t room, const char *word)
{
	size_t used = 0;

	if (!into || strlen(word) >= room)
		return NULL;
	while (*word)
		into[used++] = *word++;
	into[used] = 0;
	return into;
}

char *spelled(const char *word, size_t room)
{
	char *text = NULL, *block = malloc(room);

	if (block)
		text = spell(block, room, word);
	if (!text)
		return NULL; // want c-leak
	return text;
}
