#include <stdlib.h>
#include <string.h>

static int add_entry(char *text)
{
	int known;

	if (!*text)
		return -1;
	known = getenv(text) != NULL;
	free(text);
	if (!known)
		return -2;
	return 0;
}

int main(int argc, char **argv)
{
	char *text = strdup("NO_SUCH_VARIABLE");
	int result = 1;

	if (argc > 0)
		result = add_entry(text);
	if (result)
		free(text); // want c-close-after-failed-init "releases it again"
	return 0;
}
