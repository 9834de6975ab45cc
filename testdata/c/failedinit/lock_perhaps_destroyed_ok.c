#include <pthread.h>
#include <stdlib.h>

struct tags { pthread_mutex_t lock; };

int overloaded(void);
int flush(void);

static void tags_free(struct tags *t)
{
	pthread_mutex_destroy(&t->lock);
	free(t);
}

static void offer(struct tags *t)
{
	if (overloaded())
		pthread_mutex_destroy(&t->lock);
}

int report(void)
{
	struct tags *t = calloc(1, sizeof(*t));

	if (!t)
		return -1;
	pthread_mutex_init(&t->lock, NULL);
	offer(t);
	if (flush() < 0)
		goto fail;
	return 0;
fail:
	tags_free(t);
	return -1;
}
