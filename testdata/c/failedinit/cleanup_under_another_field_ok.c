#include <stdlib.h>

struct region;
struct region *region_register(char *bytes);

struct buffer { char *bytes; struct region *region; };

int buffer_init(struct buffer *buffer)
{
	buffer->bytes = malloc(64);
	if (!buffer->bytes)
		return -1;
	buffer->region = region_register(buffer->bytes);
	if (!buffer->region) {
		free(buffer->bytes); // held back by c-guarded-cleanup
		return -1;
	}
	return 0;
}

void buffer_fini(struct buffer *buffer)
{
	if (buffer->region && buffer->bytes)
		free(buffer->bytes);
}
