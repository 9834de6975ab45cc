#include <stdint.h>
#include <stdlib.h>

int is_full(void);

void *node_new(size_t size)
{
	void *node = malloc(size);

	if ((uintptr_t)node <= sizeof(long))
		return NULL;
	return node;
}
