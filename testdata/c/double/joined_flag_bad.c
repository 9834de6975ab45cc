#include <pthread.h>

struct worker {
	pthread_t id;
	int joined;
};

static int worker_join(struct worker *worker)
{
	worker->joined = 1;
	return pthread_join(worker->id, NULL);
}

static void worker_free(struct worker *worker)
{
	worker_join(worker);
}

void stop(struct worker *worker)
{
	worker_join(worker);
	worker_free(worker); // want c-double-release
}
