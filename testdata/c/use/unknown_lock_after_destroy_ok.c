#include <pthread.h>

struct queue { pthread_mutex_t mutex; int count; };

void queue_stop(struct queue *queue)
{
	traced_mutex_lock(&queue->mutex);
	traced_mutex_unlock(&queue->mutex);
	pthread_mutex_destroy(&queue->mutex);
}
