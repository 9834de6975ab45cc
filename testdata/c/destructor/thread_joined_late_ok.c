/* A thread may run until it is joined. */
#include <pthread.h>
#include <stdlib.h>

static pthread_t ticker;
static long *ticks;

static void *tick(void *unused)
{
    for (int i = 0; i < 1000; i++)
        ++*ticks;
    return unused;
}

void clock_start(void) { pthread_create(&ticker, 0, tick, 0); }

static void ticks_fini(void) { free(ticks); }
static void ticker_stop(void) { pthread_join(ticker, 0); }

void clock_shutdown(void)
{
    ticker_stop();
    ticks_fini();
}
