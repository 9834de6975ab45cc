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
	list->count = refill(list);
	for (int i = 0; i < list->count; i++)
		sum += list->items[i]; // held back by c-cleared-and-empty
	return sum;
}
