#include <pthread.h>

typedef struct {
	long counter;
} atomic_t;

static inline long atomic_read(const atomic_t *v) { return __atomic_load_n(&v->counter, __ATOMIC_SEQ_CST); }

static inline void atomic_set(atomic_t *v, long i) { __atomic_store_n(&v->counter, i, __ATOMIC_SEQ_CST); }

static atomic_t ready;
static pthread_mutex_t lock;
static int calls;

void hooks_init(void)
{
	pthread_mutex_init(&lock, NULL);
	atomic_set(&ready, 1);
}

void hooks_exit(void)
{
	pthread_mutex_destroy(&lock);
	atomic_set(&ready, 0);
}

void hooks_run(void)
{
	if (atomic_read(&ready) == 0)
		return;
	pthread_mutex_lock(&lock);
	calls++;
	pthread_mutex_unlock(&lock);
}

void finish_request(void) { hooks_run(); }

void server_exit(void) { finish_request(); }

void program_exit(void)
{
	hooks_exit();
	server_exit();
}
