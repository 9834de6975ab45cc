#include <stdlib.h>

static char *pool;
struct driver { int version; } driver;
int probe(void);

static int pool_init(void)
{
	pool = malloc(64);
	if (probe() != 0) {
		free(pool);
		pool = NULL;
		return -1;
	}
	return 0;
}

void driver_unload(void)
{
	if (pool)
		free(pool);
}

struct driver *driver_load(void)
{
	if (pool_init() != 0)
		return &driver;
	return &driver;
}
