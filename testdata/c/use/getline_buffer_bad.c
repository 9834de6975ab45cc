#include <stdio.h>
#include <stdlib.h>

void print_settings(FILE *f)
{
	char *line = NULL;
	size_t room = 0;

	while (getline(&line, &room, f) > 0) { // want c-use-after-release
		puts(line);
		free(line);
	}
}
