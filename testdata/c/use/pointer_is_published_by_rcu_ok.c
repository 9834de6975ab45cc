#include <stdlib.h>
#include <urcu.h>

struct tree {
	int count;
};

struct map {
	struct tree *tree;
};

int map_update(struct map *map, struct tree *merged)
{
	struct tree *old = map->tree;

	rcu_assign_pointer(map->tree, merged);
	synchronize_rcu();
	free(old);
	return map->tree->count;
}
