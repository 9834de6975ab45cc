#include <string.h>

int parse(const char *text, int wanted, char **name)
{
	char *copy = strdup(text);

	if (!copy)
		return -1;
	if (wanted < 2)
		return -1; // want c-leak
	*name = copy;
	return 0;
}
