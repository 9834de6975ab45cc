#include <pthread.h>
#include <stdlib.h>

static pthread_mutex_t table_lock = PTHREAD_MUTEX_INITIALIZER;

static int table_leave(void)
{
	return pthread_mutex_unlock(&table_lock) == 0;
}

int *entry_new(void)
{
	int *entry = malloc(sizeof *entry);

	if (!entry)
		return NULL;
	pthread_mutex_lock(&table_lock);
	if (!table_leave())
		return NULL;
	return entry;
}
