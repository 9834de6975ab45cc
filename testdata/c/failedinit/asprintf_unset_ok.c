#include <stdio.h>
#include <stdlib.h>

int greet(const char *name)
{
	char *text = NULL;
	int status = -1;

	if (asprintf(&text, "hello, %s", name) < 0)
		goto out;
	status = puts(text);
out:
	free(text);
	return status;
}
