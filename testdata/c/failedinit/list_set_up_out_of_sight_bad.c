#include <stdlib.h>

struct link {
	struct link *next;
	char *name;
};

struct pool {
	struct link items, *spare;
};

static void pool_free(struct pool *pool)
{
	struct link *first = pool->spare;

	free(first->name);
	free(first);
	free(pool);
}

int pool_try(void)
{
	struct pool *pool = calloc(1, sizeof(*pool));

	if (!pool)
		return -1;
	if (!getenv("POOL"))
		goto fail;
	return 0;
fail:
	pool_free(pool); // want c-close-after-failed-init "does not accept null"
	return -1;
}
