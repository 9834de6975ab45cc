#include <stdlib.h>

long take_number(char *text)
{
	char *end;
	long number = strtol(text, &end, 10);
	int whole = !*end;

	free(text);
	return whole ? number : -1;
}
