#include <stdlib.h>

struct item {
	struct item *queue_next, *queue_prev;
	int key;
};

struct item *remove_key(struct item *head, int key)
{
	for (struct item *item = head; item; item = item->queue_next) {
		if (item->key != key)
			continue;
		if (item->queue_next)
			item->queue_next->queue_prev = item->queue_prev;
		if (item->queue_prev)
			item->queue_prev->queue_next = item->queue_next;
		else
			head = item->queue_next;
		free(item);
		break;
	}
	return head;
}
