#include <stdlib.h>
#include <string.h>

int length_of(const char *name)
{
	char *copy = strdup(name);

	if (!copy)
		return -1;
	return strlen(copy); // want c-leak
}
