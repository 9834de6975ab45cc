#include <string.h>

typedef unsigned long uint32_t;

struct address {
	unsigned long value;
};

void copy_address(const struct address *from)
{
	unsigned char wire[4];

	memcpy(wire, from, sizeof(struct address)); // want c-sizeof-mismatch
}
