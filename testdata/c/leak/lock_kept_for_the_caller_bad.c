#include <pthread.h>

struct gate { pthread_mutex_t guard; int open; };

void gate_enter(struct gate *gate)
{
    pthread_mutex_lock(&gate->guard);
    if (gate->open)
        return; // want c-held-lock "still held"
    gate->open = 1;
    pthread_mutex_unlock(&gate->guard);
}
