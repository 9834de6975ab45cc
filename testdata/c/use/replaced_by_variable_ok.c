// A variable that takes the place of a freed pointer is meant to replace it.
#include <stdlib.h>
#include <string.h>

const char *next_match(void);

static int expand(char **full)
{
	const char *match;
	int found = 0;

	*full = NULL;
	while ((match = next_match()))
		if (!found++)
			*full = strdup(match);
	return found;
}

int first_letter(char **name)
{
	char *full = NULL;

	if (expand(&full) != 1)
		abort();
	free(*name);
	*name = full;
	return **name;
}
