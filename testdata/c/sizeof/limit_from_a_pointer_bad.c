#include <stdio.h>

void show(const char *name)
{
	char line[50];

	snprintf(line, sizeof(name), "%s:", name); // want c-sizeof-mismatch "the limit for the array `line`"
	puts(line);
}
