#include <pthread.h>

struct job { pthread_mutex_t lock; int waits; };
struct job *pending;

void run(struct job *job)
{
    pthread_mutex_lock(&job->lock);
    if (job->waits) {
        return; // want c-held-lock
    }
    pthread_mutex_unlock(&job->lock);
}
