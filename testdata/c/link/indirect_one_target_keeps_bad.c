/* A release counts only if every function that is ever stored in the field makes it. */
#include <stdlib.h>

struct sink { void (*finish)(struct sink *); int busy; };

static void heap_finish(struct sink *s) { free(s); }
static void pool_finish(struct sink *s) { free(s); }
static void set_finish(struct sink *s, void (*finish)(struct sink *)) { s->finish = finish; }

void on_heap(struct sink *s) { set_finish(s, heap_finish); }
void in_pool(struct sink *s) { set_finish(s, pool_finish); }

int sink_end(struct sink *s)
{
    s->finish(s);
    return s->busy; // want c-use-after-release
}
