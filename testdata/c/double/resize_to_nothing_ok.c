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
	char *larger = resize(text, next_size());

	if (!larger)
		free(text); // held back by c-refused-argument
	return larger;
}
