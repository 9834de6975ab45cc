// The destructor waits on a flag that only a success sets.
#include <stdlib.h>

int probe(void);

static int ready;
static char *cache;

static void drop_cache(void)
{
	if (cache)
		free(cache);
	cache = NULL;
}

int cache_init(void)
{
	if (!(cache = malloc(64)))
		return -1;
	if (probe() < 0) {
		free(cache); // held back by c-set-on-success
		return -1;
	}
	ready = 1;
	return 0;
}

void cache_destroy(void)
{
	if (!ready)
		return;
	ready = 0;
	drop_cache();
}
