// One call sets both flags, so the line is printed after it is freed.
#include <stdio.h>
#include <stdlib.h>

static void finish(char *line, int discard, int print)
{
	if (discard)
		free(line);
	if (print) {
		puts(line); // want c-use-after-release
		free(line);
	}
}

int run(void)
{
	char *first = calloc(1, 4), *second = calloc(1, 4);

	if (!first || !second)
		abort();
	finish(first, 1, 0);
	finish(second, 1, 1);
	return 0;
}
