/* A layer above the library unloads its own plug-ins first. Those inside it are left for its end. */
#include <stdlib.h>
#include "core.h"

int *watchers;
struct plugin *first_plugin(void);

static void plain_destroy(struct plugin *p) { p->next = 0; }
struct plugin plain = { 0, plain_destroy };

static void plugins_destroy(void)
{
    for (struct plugin *p = first_plugin(); p; p = p->next)
        p->destroy(p);
}

void core_deinit(void)
{
    free(watchers);
    plugins_destroy(); // want c-destructor-order
}
