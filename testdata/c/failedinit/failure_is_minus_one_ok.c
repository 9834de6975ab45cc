#include <stdio.h>
#include <stdlib.h>

int asprintf(char **, const char *, ...);

static int describe(char **out, int n)
{
	int length = asprintf(out, "%d", n);
	if (length == -1)
		abort();
	return length;
}

int print_number(int n)
{
	char *text;
	int length = describe(&text, n);
	puts(text);
	free(text);
	return 0;
}
