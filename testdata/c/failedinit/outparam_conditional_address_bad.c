// The address is passed exactly when the flag is not set, so an unset pointer is freed.
#include <stdlib.h>
#include <string.h>

static int lookup(const char *key, char **label)
{
	if (key[0] == '\0')
		return -1;
	if (label) {
		*label = strdup(key);
		if (!*label)
			return -1;
	}
	return 0;
}

int run(int argc, char **argv)
{
	char *label;
	int verbose = argc < 2;

	if (lookup(argv[0], verbose ? NULL : &label) < 0)
		return 1;
	if (verbose) {
		char *copy = malloc(strlen(argv[0]) + 1);

		if (!copy) {
			free(label); // want c-close-after-failed-init
			return 1;
		}
		free(copy);
		free(label);
	}
	return 0;
}
