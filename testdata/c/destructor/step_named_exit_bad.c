/* A step is named as if it did not return, and can abort, but mostly it is just the next step. */
#include <stdlib.h>

static int *pool;
int has_entries(void);

static void pool_cleanup(void) { free(pool); }

static void table_exit(void)
{
    pool[0] = 0;
    if (has_entries())
        exit(1);
}

void app_shutdown(void)
{
    pool_cleanup();
    table_exit(); // want c-destructor-order
}
