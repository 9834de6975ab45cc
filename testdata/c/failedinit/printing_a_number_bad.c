// A wide string may have no encoding, which makes snprintf fail.
#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>

static int label(char *out, char *name, const wchar_t *port)
{
	if (snprintf(out, 32, ":%ls", port) < 1) {
		free(name);
		return -1;
	}
	return 0;
}

int announce(char *out, const wchar_t *port)
{
	char *name = malloc(8);
	if (!name)
		return -1;
	if (label(out, name, port) < 0) {
		free(name); // want c-close-after-failed-init
		return -1;
	}
	free(name);
	return 0;
}
