#include <stdlib.h>

struct list {
	int *items;
	int count;
};

int refill(const struct list *list);

int total(struct list *list)
{
	int sum = 0;

	free(list->items);
	list->items = NULL;
	sum += *list->items; // want c-use-after-release
	return sum;
}
