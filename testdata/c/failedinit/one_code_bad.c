#include <stdlib.h>

int translate(int error);

static int load(char **text)
{
	int error;

	*text = malloc(8);
	if (!*text)
		return -1;
	error = fill(*text);
	if (error < 0) {
		free(*text);
		return error;
	}
	return 0;
}

void show(void)
{
	char *text = NULL;

	if (load(&text) < 0)
		free(text); // want c-close-after-failed-init
}
