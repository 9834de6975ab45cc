#include <stddef.h>
#include <stdlib.h>

struct link {
	struct link *next;
};

struct item {
	int key;
	struct link node;
};

struct queue {
	int count;
	struct link items;
};

int is_empty(const struct link *list);

int drain(struct queue *queue)
{
	queue->items.next = &queue->items;
	if (!is_empty(&queue->items))
		free((struct item *)((char *)queue->items.next - offsetof(struct item, node)));
	return queue->items.next != NULL; // held back by c-list-head
}
