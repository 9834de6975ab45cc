#include <stdio.h>
#include <stdlib.h>

void label(char *text, const void *word)
{
	int length = snprintf(text, 64, "%ls", word);

	if (length < 0)
		free(text);
	free(text); // want c-double-release
}
