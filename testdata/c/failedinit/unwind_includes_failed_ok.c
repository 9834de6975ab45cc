#include <stdlib.h>

struct pool { char *chunk; };

static struct pool *pool_new(int size)
{
	struct pool *pool = getenv("NO_POOLS_LEFT") || size > 1 ? NULL : malloc(sizeof(*pool));
	if (pool)
		pool->chunk = malloc(8);
	return pool;
}

static void pool_free(struct pool *pool)
{
	free(pool->chunk);
	free(pool);
}

int main(void)
{
	struct pool *pools[4];
	int i;

	for (i = 0; i < 4; i++) {
		pools[i] = pool_new(i);
		if (!pools[i])
			goto unwind;
	}
	return 0;
unwind:
	for (i--; i >= 0; i--)
		pool_free(pools[i]);
	return 0;
}
