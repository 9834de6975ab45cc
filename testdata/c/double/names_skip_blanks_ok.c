// A word is freed once, after a call to skip_blanks, an ordinary function that returns.
#include <stdlib.h>
#include <string.h>

void skip_blanks(const char **cursor);

int read_keyword(const char **cursor)
{
	size_t length = strcspn(*cursor, " \t");
	char *word = strndup(*cursor, length);
	int known;

	if (!word)
		return -1;
	known = strcmp(word, "listen") == 0;
	*cursor += length;
	skip_blanks(cursor);
	free(word);
	return known;
}
