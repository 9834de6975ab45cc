#include <pthread.h>

static pthread_mutex_t mutex;

static void options(void) { pthread_mutex_lock(&mutex); }

int update(int value)
{
	options();
	if (value < 0)
		return -1; // held back by c-hidden-lock
	pthread_mutex_unlock(&mutex);
	return 0;
}
