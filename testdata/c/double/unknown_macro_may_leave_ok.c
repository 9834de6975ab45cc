#include <stdlib.h>

void parse(char *line, int bad)
{
	if (bad) {
		free(line);
		BAIL_OUT(bad);
	}
	free(line); // held back by c-may-not-return
}
