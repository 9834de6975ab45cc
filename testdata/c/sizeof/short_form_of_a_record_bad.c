#include <stdlib.h>

struct short_prefix {
	char family;
	int v4;
};

struct prefix {
	short family;
	union {
		int v4;
		char v6[16];
	} address;
};

struct prefix *prefix_new(void)
{
	struct prefix *prefix = calloc(1, sizeof(struct short_prefix)); // want c-sizeof-mismatch

	return prefix;
}
