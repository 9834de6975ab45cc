#include <stdlib.h>

struct set {
	int *items;
};

static int set_create(struct set **out)
{
	*out = NULL;
	if (rand())
		return -1;
	*out = calloc(1, sizeof **out);
	return 0;
}

static int set_count(struct set *set) { return set != NULL; }

static void set_destroy(struct set *set) { free(set->items); }

int count(void)
{
	struct set *set;
	int total = 0;

	if (set_create(&set) < 0)
		total = -1;
	total += set_count(set);
	set_destroy(set); // want c-close-after-failed-init
	return total;
}
