#include <stdlib.h>

struct list {
	int *items;
	struct cursor *cursor;
};

struct cursor {
	struct list *list;
	int item;
};

void cursor_init(struct cursor *cursor, struct list *list) { cursor->list = list; }

int list_reset(struct list *list)
{
	free(list->items);
	list->items = calloc(1, sizeof *list->items);
	if (!list->items)
		return -1;
	list->cursor->item = list->cursor->list->items[0];
	return 0;
}
