#include <stdint.h>
#include <stdlib.h>

int is_full(void);

void *node_new(size_t size)
{
	void *node = malloc(size);

	if (is_full())
		return NULL; // want c-leak
	return node;
}
