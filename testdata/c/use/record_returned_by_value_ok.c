#include <stdlib.h>
#include <string.h>

struct buffer {
	char *data;
};

static struct buffer buffer_new(void)
{
	struct buffer buffer;

	memset(&buffer, 0, sizeof(buffer));
	buffer.data = calloc(1, 8);
	return buffer;
}

int main(void)
{
	struct buffer buffer = buffer_new(), larger = buffer_new();

	free(buffer.data);
	buffer = larger;
	return buffer.data[0];
}
