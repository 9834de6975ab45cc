/* In a shared library a plain destructor runs before the atexit handler that its constructor registered. */
#include <stdio.h>
#include <stdlib.h>

static long *samples;

static void meter_report(void)
{
    printf("%ld ticks\n", samples[0]); // want c-destructor-order
}

__attribute__((constructor)) static void meter_load(void)
{
    samples = calloc(8, sizeof(*samples));
    if (!samples)
        abort();
    atexit(meter_report);
}

__attribute__((destructor)) static void meter_unload(void)
{
    free(samples);
}

void meter_tick(void)
{
    samples[0]++;
}
