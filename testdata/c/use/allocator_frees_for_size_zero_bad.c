#include <stdlib.h>

static void *resize(void *block, size_t size)
{
	if (size == 0) {
		free(block);
		return NULL;
	}
	return realloc(block, size);
}

static int grow(char *text, const size_t *wanted)
{
	char *longer = resize(text, 0);

	if (!longer)
		return text[0]; // want c-use-after-release
	free(longer);
	return 0;
}

int main(void)
{
	size_t wanted = 16;

	return grow(calloc(1, 8), &wanted);
}
