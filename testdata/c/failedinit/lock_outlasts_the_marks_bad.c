#include <pthread.h>
#include <stdlib.h>

#define FOUR(x) x x x x

struct queue {
	pthread_mutex_t lock;
};

int queue_start(void);

struct queue *queue_new(char **scraps)
{
	struct queue *queue = calloc(1, sizeof(*queue));

	if (!queue)
		return NULL;
	if (!scraps)
		goto fail;
	pthread_mutex_init(&queue->lock, NULL);
	FOUR(FOUR(FOUR(free(*scraps++); free(*scraps++);)))
	if (queue_start() < 0)
		goto fail;
	return queue;
fail:
	pthread_mutex_destroy(&queue->lock); // want c-close-after-failed-init
	free(queue);
	return NULL;
}
