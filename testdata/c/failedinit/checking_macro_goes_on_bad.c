#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(call) do { if ((call) < 0) puts("failed: " #call); } while (0)

static int load(char **out)
{
	if (!getenv("HOME"))
		return -1;
	*out = strdup("x");
	return 0;
}

void test_load(void)
{
	char *text;
	if (load(&text) < 0)
		goto out;
	puts(text);
out:
	free(text); // want c-close-after-failed-init "has not set it"
}
