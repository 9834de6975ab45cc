#include <stdlib.h>

struct list { int *items; };

void fetch(void);

static void list_empty(struct list *list)
{
	free(list->items);
	list->items = NULL;
}

int first(struct list *list)
{
	list_empty(list);
	fetch();
	return list->items[0]; // held back by c-would-crash
}
