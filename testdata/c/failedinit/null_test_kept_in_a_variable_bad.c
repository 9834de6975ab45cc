#include <stdlib.h>

struct cache {
	char *name;
};

static int cache_release(struct cache *cache)
{
	int error = 0;

	if (!error) {
		free(cache->name);
		free(cache);
	}
	return error;
}

int cache_try(void)
{
	struct cache *cache = calloc(1, sizeof(*cache));

	if (!cache)
		goto fail;
	return 0;
fail:
	cache_release(cache); // want c-close-after-failed-init "does not accept null"
	return -1;
}
