#include <stdlib.h>

long take_number(char *text)
{
	char *end;
	long number = strtol(text, &end, 10);

	free(text);
	return *end ? -1 : number; // want c-use-after-release
}
