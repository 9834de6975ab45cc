#include <stddef.h>

struct packet {
	long sequence[4];
};

size_t header_length(size_t offset)
{
	short length;
	struct packet *first;

	return sizeof length + sizeof first;
}
