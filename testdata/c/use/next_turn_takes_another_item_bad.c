#include <stdlib.h>

struct item {
	int *payload;
};

struct queue {
	struct item *first;
};

int is_empty(const struct queue *queue);
void dequeue(const struct item *item);

int drain(struct queue *queue)
{
	int sum = 0;

	while (!is_empty(queue)) {
		struct item *item = queue->first;

		free(item->payload);
		item->payload = NULL;
		sum += *item->payload; // want c-use-after-release
		dequeue(item);
	}
	return sum;
}
