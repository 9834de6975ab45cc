#include <string.h>

static int holds(const void *item, const void *key, size_t size, int (*compare)(const void *, const void *))
{
	static char copy[64];

	if (compare)
		return compare(item, key) == 0;
	memcpy(copy, key, size);
	return copy[0];
}

int compare_names(const void *item, const void *key);

int has_root(char **names)
{
	char initial[2] = "/";

	return holds(names, "/", sizeof(*names), compare_names);
}
