#include <pthread.h>

static pthread_mutex_t mutex;

static void table_lock(void) { pthread_mutex_lock(&mutex); }

int update(int value)
{
	table_lock();
	if (value < 0)
		return -1; // want c-held-lock
	pthread_mutex_unlock(&mutex);
	return 0;
}
