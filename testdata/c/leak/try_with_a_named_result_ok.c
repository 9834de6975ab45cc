#include <threads.h>

static mtx_t mutex;
static int waiting;

void take_one(void)
{
    if (mtx_trylock(&mutex) != thrd_success)
        return;
    if (!waiting) {
        mtx_unlock(&mutex);
        return;
    }
    waiting--;
    mtx_unlock(&mutex);
}
