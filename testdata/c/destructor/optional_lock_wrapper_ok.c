// A wrapper that destroys its lock only in some builds is taken to have work to do.
#include <pthread.h>

struct lock { pthread_mutex_t mutex; };

static struct lock names_lock;
static int names;
extern int threaded;

static void lock_cleanup(struct lock *lock)
{
#if defined(HAVE_THREADS)
	if (threaded)
		pthread_mutex_destroy(&lock->mutex);
#endif
}

static void names_cleanup(void)
{
	pthread_mutex_lock(&names_lock.mutex);
	names = 0;
	pthread_mutex_unlock(&names_lock.mutex);
}

static void locks_cleanup(void) { lock_cleanup(&names_lock); }

void library_cleanup(void)
{
	names_cleanup();
	locks_cleanup();
}
