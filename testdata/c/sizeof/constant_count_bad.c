#include <string.h>

void *pool_calloc(void *pool, unsigned count, unsigned size);

char *make_order(void *pool)
{
	char *order = pool_calloc(pool, 8, sizeof(char));

	if (order)
		memset(order, 1, 16 * sizeof(char)); // want c-sizeof-mismatch
	return order;
}
