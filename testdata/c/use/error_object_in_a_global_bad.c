#include <stdlib.h>

struct fault {
	int code;
};

struct bag {
	int *slots;
};

extern struct fault *no_memory;

static struct fault *bag_fill(struct bag *bag)
{
	bag->slots = calloc(4, sizeof *bag->slots);
	if (!bag->slots) {
		free(bag);
		return no_memory;
	}
	return NULL;
}

void bag_start(struct bag *bag)
{
	if (bag_fill(bag) == NULL)
		return;
	bag->slots = NULL; // want c-use-after-release
}
