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
	if (n < 0)
		goto out;
	int length = describe(&text, n);
	puts(text);
out:
	free(text); // want c-close-after-failed-init "has not set it"
	return 0;
}
