#include <pthread.h>
#include <stddef.h>

struct slot { pthread_mutex_t guard; int used; };

/* It returns with the lock held when it succeeds. */
static struct slot *slot_claim(struct slot *slot)
{
    if (pthread_mutex_trylock(&slot->guard) != 0)
        return NULL;
    if (slot->used) {
        pthread_mutex_unlock(&slot->guard);
        return NULL;
    }
    return slot;
}

int slot_fill(struct slot *slot, int value)
{
    if (!slot_claim(slot))
        return -1;
    if (value == 0)
        goto unlock;
    slot->used = value;
unlock:
    pthread_mutex_unlock(&slot->guard);
    return 0;
}
