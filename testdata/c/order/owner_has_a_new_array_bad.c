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
	list->cursor->item = list->cursor->list->items[0]; // want c-release-order
	return 0;
}
