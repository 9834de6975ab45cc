#include <stdlib.h>

static int render(int left, char **bytes)
{
	*bytes = NULL;
	if (left * 2 < 8)
		*bytes = calloc(1, 64);
	return 0;
}

int page(int left)
{
	char *bytes;

	if (render(left, &bytes))
		return -1;
	if (left > 3)
		return 0; // held back by c-maybe-never-made
	free(bytes);
	return 0;
}
