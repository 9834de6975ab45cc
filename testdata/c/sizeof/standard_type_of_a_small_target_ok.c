#include <string.h>

typedef unsigned long uint32_t;

struct address {
	uint32_t value;
};

void copy_address(const struct address *from)
{
	unsigned char wire[4];

	memcpy(wire, from, sizeof(struct address));
}
