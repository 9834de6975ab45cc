#include <stdlib.h>

static int fetch(int key, char *buffer, size_t *size)
{
	if (!lookup(key, buffer, size))
		return -1;
	return 0;
}

static int fetch_copy(int key, char **copy)
{
	size_t size = 16;

	*copy = malloc(size);
	if (!*copy)
		return -1;
	if (fetch(key, *copy, &size) < 0) {
		free(*copy);
		return -1;
	}
	return 0;
}

void show(int key)
{
	char *copy = NULL;

	if (fetch_copy(key, &copy) == 0)
		print(copy);
	free(copy); // want c-close-after-failed-init
}
