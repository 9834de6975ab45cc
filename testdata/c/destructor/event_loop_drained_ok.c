/* The loop is drained after the table that a timer's callback reads was destroyed. */
#include <glib.h>

static GHashTable *jobs;

static int on_timeout(void *name) { return g_hash_table_lookup(jobs, name) != 0; }

void schedule(char *name) { g_timeout_add(10, on_timeout, name); }

static void drain(void) { g_main_context_iteration(0, 0); }

void app_shutdown(void)
{
    drain();
    g_hash_table_destroy(jobs);
}
