#include <stdlib.h>

struct item {
	int key;
	struct item *next;
};

int differs(struct item *item, int key) { return item->key != key; }

struct item *without(struct item *first, int key)
{
	struct item *item = first, *before = NULL;

	while (item && differs(item, key)) {
		before = item;
		item = item->next;
	}
	if (item == NULL)
		return NULL;
	if (item == first)
		first = first->next;
	else
		before->next = item->next;
	free(item);
	return first;
}
