#include <pthread.h>
#include <stdlib.h>

int prepare(pthread_mutex_t *lock)
{
	char *scratch = malloc(32);

	if (!scratch)
		return 1;
	if (pthread_mutex_init(lock, NULL) < 0)
		return 2;
	free(scratch);
	return 0;
}
