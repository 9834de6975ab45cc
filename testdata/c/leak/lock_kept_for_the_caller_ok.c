#include <pthread.h>

struct gate { pthread_mutex_t guard; int open; };

void gate_enter(struct gate *gate)
{
    pthread_mutex_lock(&gate->guard);
    if (gate->open)
        goto refuse;
    gate->open = 1;
    return;
refuse:
    pthread_mutex_unlock(&gate->guard);
}
