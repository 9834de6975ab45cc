// No call of the static function sets both flags, so the line is freed once.
#include <stdio.h>
#include <stdlib.h>

static void finish(char *line, int discard, int print)
{
	if (discard)
		free(line);
	if (print) {
		puts(line); // held back by c-no-such-call
		free(line);
	}
}

int run(void)
{
	char *first = calloc(1, 4), *second = calloc(1, 4);

	if (!first || !second)
		abort();
	finish(first, 1, 0);
	finish(second, 0, 1);
	return 0;
}
