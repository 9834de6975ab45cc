#include <stdlib.h>
#include <string.h>

static int format(char **out, const char *text)
{
	char *copy = getenv(text) ? strdup(text) : NULL;

	if (!copy)
		return -1;
	*out = copy;
	return 0;
}

int check(char *command)
{
	int failures = 0;

	free(command);
	if (format(&command, "PATH") != 0)
		goto out;
	puts(command);
out:
	free(command); // want c-double-release
	return failures;
}
