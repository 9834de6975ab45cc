/* Priorities are computed by a macro, and the one that frees the counters is the higher, so it runs first. */
#include <stdio.h>
#include <stdlib.h>

#define STAGE(n) (200 + (n) * 10)

static long *counters;

__attribute__((constructor)) static void counters_setup(void)
{
    counters = calloc(4, sizeof(*counters));
    if (!counters)
        abort();
}

__attribute__((destructor(STAGE(3)))) static void counters_release(void)
{
    free(counters);
}

__attribute__((destructor(STAGE(2)))) static void counters_report(void)
{
    printf("%ld\n", counters[0]); // want c-destructor-order
}

int run(void)
{
    counters[0]++;
    return 0;
}
