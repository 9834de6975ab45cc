#include <stdlib.h>

struct queue {
	int ref_count;
	int length;
};

int wait_for_item(void);

static int next_item(struct queue *queue)
{
	queue->ref_count++;
	if (wait_for_item() < 0) {
		if (--queue->ref_count == 0) {
			free(queue);
			return -1;
		}
		return -2;
	}
	queue->ref_count--;
	return 0;
}

int drain(struct queue *queue)
{
	queue->ref_count = 0;
	if (next_item(queue) < 0)
		return queue->length; // want c-use-after-release
	return 0;
}
