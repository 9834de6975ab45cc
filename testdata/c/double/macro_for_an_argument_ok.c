#include <stdlib.h>

static void retire(char *entry THREAD_PARAMETER, int reason)
{
	if (reason)
		free(entry);
}

void evict(char *entry, struct table *table)
{
	count_eviction(table->name STATS_ARGUMENT(table->node) STATS_ARGUMENT("evicted"));
	retire(entry THREAD_ARGUMENT, 0);
	free(entry);
}
