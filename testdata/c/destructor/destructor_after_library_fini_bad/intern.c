#include <stdlib.h>

#include "intern.h"

static char **table;

int intern_init(void)
{
    table = calloc(64, sizeof(*table));
    return table ? 0 : -1;
}

void intern_fini(void)
{
    if (!table)
        return;
    for (int i = 0; i < 64; i++)
        free(table[i]);
    free(table);
}

__attribute__((destructor)) static void intern_unload(void)
{
    intern_fini(); // want c-destructor-order
}
