#include <stdlib.h>
#include <string.h>

void *copy_ranks(const void *ranks, size_t count)
{
	void *copy = malloc(count * sizeof(rank_t));

	if (!copy)
		return NULL;
	memcpy(copy, ranks, count * sizeof(rank_t));
	return copy;
}
