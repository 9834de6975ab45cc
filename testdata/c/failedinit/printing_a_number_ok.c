// Printing a number to memory always gives a digit.
#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>

static int label(char *out, char *name, unsigned port)
{
	if (snprintf(out, 32, "%u", port) < 1) {
		free(name);
		return -1;
	}
	return 0;
}

int announce(char *out, unsigned port)
{
	char *name = malloc(8);
	if (!name)
		return -1;
	if (label(out, name, port) < 0) {
		free(name);
		return -1;
	}
	free(name);
	return 0;
}
