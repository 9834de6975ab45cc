#include <string.h>

int parse(const char *text, int wanted, char **name)
{
	char *copy = strdup(text);

	if (!copy)
		return -1;
	if (!name)
		return -1; // held back by c-defensive-test
	*name = copy;
	return 0;
}
