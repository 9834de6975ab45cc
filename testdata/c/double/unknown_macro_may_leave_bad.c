#include <stdlib.h>

void parse(char *line, int bad)
{
	if (bad) {
		free(line);
		trace_event(bad);
	}
	free(line); // want c-double-release
}
