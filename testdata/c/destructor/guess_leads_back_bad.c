/* A layer ends the one below it, which is never itself. */
#include <stdlib.h>

struct layer { struct layer *below; void (*fini)(struct layer *); };

static int *counters;
static struct layer *bottom;

void layers_fini(void);
static void plain_fini(struct layer *l) { l->below = 0; }
static void counting_fini(struct layer *l) { counters[0] = 0; }
struct layer plain = { 0, plain_fini }, counting = { 0, counting_fini };

static void lower_fini(void)
{
    for (struct layer *l = bottom; l; l = l->below)
        l->fini(l);
}

void layers_fini(void)
{
    free(counters);
    lower_fini(); // want c-destructor-order
}
