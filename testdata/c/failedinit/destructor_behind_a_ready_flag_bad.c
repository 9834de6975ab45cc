// The flag is set before the failure, so the destructor runs.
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
	ready = 1;
	if (probe() < 0) {
		free(cache); // want c-close-after-failed-init "released but still set"
		return -1;
	}
	return 0;
}

void cache_destroy(void)
{
	if (!ready)
		return;
	ready = 0;
	drop_cache();
}
