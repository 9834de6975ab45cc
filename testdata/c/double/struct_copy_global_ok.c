// The release function resets the slice from an empty global, so its length is zero afterwards.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct slice { char *bytes; size_t length; };

struct slice no_slice = { NULL, 0 };

static void slice_drop(struct slice *s)
{
	free(s->bytes);
	*s = no_slice;
}

int run(int argc, char **argv)
{
	struct slice name = no_slice;

	for (int i = 0; i < argc; i++) {
		slice_drop(&name);
		if (argv[i][0] != '-') {
			name.bytes = strdup(argv[i]);
			name.length = name.bytes ? strlen(name.bytes) : 0;
		}
		if (name.length)
			printf("%.*s\n", (int)name.length, name.bytes);
	}
	slice_drop(&name);
	return 0;
}
