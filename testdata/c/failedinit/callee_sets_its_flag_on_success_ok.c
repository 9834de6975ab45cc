#include <pthread.h>

struct worker { int started; pthread_mutex_t lock; };

int spawn(void);

static int worker_init(struct worker *w)
{
	pthread_mutex_init(&w->lock, NULL);
	if (spawn() < 0) {
		pthread_mutex_destroy(&w->lock);
		return -1;
	}
	w->started = 1;
	return 0;
}

static void worker_fini(struct worker *w)
{
	if (w->started)
		pthread_mutex_destroy(&w->lock);
}

int pool_add(struct worker *w)
{
	if (worker_init(w) == 0)
		return 0;
	worker_fini(w);
	return -1;
}
