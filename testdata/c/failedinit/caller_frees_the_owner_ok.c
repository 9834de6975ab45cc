#include <stdlib.h>

struct cache { char *table; };
int warm_up(void);

int cache_init(struct cache *cache)
{
	cache->table = malloc(64);
	if (warm_up() != 0) {
		free(cache->table);
		return -1;
	}
	return 0;
}

void cache_cleanup(struct cache *cache)
{
	if (cache->table)
		free(cache->table);
}

struct cache *cache_new(void)
{
	struct cache *cache = malloc(sizeof(*cache));
	if (cache && cache_init(cache) != 0) {
		free(cache);
		return NULL;
	}
	return cache;
}
