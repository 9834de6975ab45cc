#include <stdlib.h>
#include <string.h>

void suite_fail(const char *why);
static void report(const char *why) { suite_fail(why); }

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
		report("cannot load");
	free(text);
}
