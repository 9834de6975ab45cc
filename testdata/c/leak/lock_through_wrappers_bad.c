#include <pthread.h>

struct shelf { pthread_mutex_t guard; int items; };

static void shelf_begin(struct shelf *shelf) { pthread_mutex_lock(&shelf->guard); }
#define SHELF_END(shelf) pthread_mutex_unlock(&(shelf)->guard)

int shelf_take(struct shelf *shelf)
{
    shelf_begin(shelf);
    if (shelf->items == 0) {
        return -1; // want c-held-lock "still held"
    }
    shelf->items--;
    SHELF_END(shelf);
    return 0;
}
