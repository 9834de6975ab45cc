#include <stdio.h>
#include <stdlib.h>

void print_settings(FILE *f)
{
	char *line = NULL;
	size_t room = 0;

	while (getline(&line, &room, f) > 0) {
		puts(line);
		free(line);
		line = NULL;
	}
}
