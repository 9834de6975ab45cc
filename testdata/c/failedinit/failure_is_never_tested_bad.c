#include <stdlib.h>

static int fill(char **out, int size)
{
	if (size > 64)
		return -1;
	*out = malloc(size);
	return 0;
}

int send_all(void);

int greet(int size)
{
	char *text;
	int status = fill(&text, size);

	if (status < 0)
		goto fail;
	return status;
fail:
	free(text); // want c-close-after-failed-init
	return -1;
}
