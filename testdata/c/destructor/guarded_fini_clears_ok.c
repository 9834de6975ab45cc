/* The first step works only if it was set up, and leaves a null that the second reads through. */
#include <stdlib.h>

struct stats { int closed; };
static struct stats *stats;
static int stats_ready;

static void stats_fini(void)
{
    if (!stats_ready)
        return;
    free(stats);
    stats = NULL;
    stats_ready = 0;
}

static void count_close(void) { stats->closed++; }
static void net_fini(void) { count_close(); }

void app_shutdown(void)
{
    net_fini();
    stats_fini();
}
