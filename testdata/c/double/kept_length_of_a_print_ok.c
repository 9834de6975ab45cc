#include <stdio.h>
#include <stdlib.h>

void label(char *text, const void *word)
{
	int length = snprintf(text, 64, "%s", word);

	if (length < 0)
		free(text);
	free(text);
}
