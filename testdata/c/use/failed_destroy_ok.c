#include <pthread.h>
#include <stdlib.h>

int main(void)
{
	pthread_mutex_t *lock = malloc(sizeof(*lock));
	pthread_mutex_init(lock, NULL);
	if (pthread_mutex_destroy(lock) == 0) {
		free(lock);
		return 0;
	}
	return *(char *)lock;
}
