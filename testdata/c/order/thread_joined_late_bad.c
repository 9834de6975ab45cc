#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

struct meter { pthread_t thread; pthread_mutex_t lock; int *samples, wakeup, stop; };

static void *sample(void *arg)
{
	struct meter *m = arg;
	char tick;

	while (!m->stop && read(m->wakeup, &tick, 1) > 0) {
		pthread_mutex_lock(&m->lock);
		m->samples[0]++;
		pthread_mutex_unlock(&m->lock);
	}
	return NULL;
}

int meter_start(struct meter *m)
{
	return pthread_create(&m->thread, NULL, sample, m);
}

void meter_stop(struct meter *m)
{
	m->stop = 1;
	close(m->wakeup);
	free(m->samples);
	pthread_join(m->thread, NULL); // want c-release-order
}

void meter_abort(struct meter *m)
{
	pthread_cancel(m->thread);
	pthread_mutex_destroy(&m->lock);
	pthread_join(m->thread, NULL); // want c-release-order
}
