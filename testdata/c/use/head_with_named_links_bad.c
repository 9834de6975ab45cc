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
		free(item);
		break;
	}
	return head; // want c-use-after-release
}
