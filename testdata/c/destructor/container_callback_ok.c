/* A helper calls only the callback that this caller passes. */
#include <stdlib.h>

struct list { int count; };
static struct list entries, others;
static int *cache;

static void list_each(struct list *l, void (*visit)(int))
{
    for (int i = 0; i < l->count; i++)
        visit(i);
}

static void touch_cache(int i) { cache[i]++; }
static void skip(int i) {}

void refresh(void)
{
    list_each(&entries, touch_cache);
    list_each(&entries, skip);
}

static void others_fini(void) { list_each(&others, skip); }

void app_shutdown(void)
{
    free(cache);
    others_fini();
}
