/* A hook leads to the freed sink, unless shutdown gives it another function first. */
#include <stdlib.h>

static int *sink;

static void to_nowhere(void) {}
static void to_sink(void) { sink[0]++; }
static void (*writer)(void) = to_nowhere;

void sink_init(void) { writer = to_sink; }

static void sink_fini(void)
{
    free(sink);
}

static void note(void) { writer(); }
static void cache_fini(void) { note(); }

void app_shutdown(void)
{
    sink_fini();
    cache_fini(); // want c-destructor-order
}
