#include <stdlib.h>

int fetch(const char *name);

static int load(const char *name, char **text)
{
	int result = fetch(name);

	if (result < 0)
		return -1;
	if (result > 0)
		return result;
	*text = malloc(8);
	return 0;
}

void show(const char *name)
{
	char *text;

	if (load(name, &text) < 0)
		return;
	if (!getenv("VERBOSE"))
		goto out;
	abort();
out:
	free(text);
}
