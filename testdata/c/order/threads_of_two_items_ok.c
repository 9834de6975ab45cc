#include <pthread.h>

struct hand {
	pthread_t thread;
	pthread_mutex_t lock;
	int done;
};

struct crew {
	struct hand *day, *night;
};

static void *work(void *data)
{
	struct hand *hand = data;

	pthread_mutex_lock(&hand->lock);
	hand->done++;
	pthread_mutex_unlock(&hand->lock);
	return NULL;
}

int hire(struct hand *hand) { return pthread_create(&hand->thread, NULL, work, hand); }

void dismiss(struct crew *crew)
{
	pthread_join(crew->day->thread, NULL);
	pthread_mutex_destroy(&crew->day->lock);
	pthread_join(crew->night->thread, NULL);
}
