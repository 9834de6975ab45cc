#include <stdlib.h>

struct decoder {
	char *window;
	size_t size;
};

int decoder_grow(struct decoder *decoder, size_t size)
{
	char *window;

	free(decoder->window);
	decoder->window = NULL;
	window = malloc(size);
	if (!window)
		return -1;
	decoder->window = window;
	decoder->size = size;
	return 0;
}

void decoder_close(struct decoder *decoder)
{
	free(decoder->window);
	free(decoder);
}
