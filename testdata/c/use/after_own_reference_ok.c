#include <stdlib.h>

struct pool { int refcount, open; };
struct client { struct pool *pool; };

static void pool_put(struct pool *pool)
{
	if (--pool->refcount == 0)
		free(pool);
}

void client_destroy(struct client *c)
{
	struct pool *pool = c->pool;

	pool->open--;
	pool_put(pool);
	free(c);
}

/* Its caller holds a reference of its own. */
void pool_forget_one(struct pool *pool)
{
	pool_put(pool);
	pool->open--;
}
