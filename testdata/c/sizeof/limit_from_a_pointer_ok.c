#include <stdio.h>

void show(const char *name)
{
	char line[50];

	snprintf(line, sizeof(line), "%s:", name);
	puts(line);
}
