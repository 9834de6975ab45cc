#include <stdlib.h>

static void *resize(void *old, size_t size)
{
	void *new;

	if (size == 0) {
		free(old);
		return NULL;
	}
	new = realloc(old, size);
	if (!new)
		abort();
	return new;
}

size_t next_size(void);

char *grow(char *text)
{
	char *larger = resize(text, 0);

	if (!larger)
		free(text); // want c-double-release
	return larger;
}
