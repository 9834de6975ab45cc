#include <stdlib.h>

int matches(const char *pattern, const char *text);

void keep_or_drop(char *text, const char **at, const char **end)
{
	int matched = 0;

	for (; at < end; at++) {
		if (matches(*at, text)) {
			matched = 1;
			break;
		}
	}
	if (at == end)
		free(text);
	if (matched)
		text[0] = 0;
}
