// The release function does not reset the slice, so its freed bytes are printed or freed again.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct slice { char *bytes; size_t length; };

struct slice no_slice = { NULL, 0 };

static void slice_drop(struct slice *s)
{
	free(s->bytes);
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
			printf("%.*s\n", (int)name.length, name.bytes); // want c-use-after-release
	}
	slice_drop(&name);
	slice_drop(&name); // want c-double-release
	return 0;
}
