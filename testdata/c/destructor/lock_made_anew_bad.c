#include <pthread.h>
#include <stdlib.h>

static pthread_mutex_t lock;
static int ready;

static void ensure_ready(void)
{
	if (!ready)
		pthread_mutex_init(&lock, NULL);
	ready = 1;
}

__attribute__((destructor)) static void registry_unload(void)
{
	pthread_mutex_destroy(&lock);
	ready = 0;
}

__attribute__((destructor)) static void plugin_unload(void)
{
	pthread_mutex_lock(&lock); // want c-destructor-order
}
