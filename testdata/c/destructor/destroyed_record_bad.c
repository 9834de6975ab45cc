// A global record is of no use once a library's destructor has had it.
#include <roster.h>

static roster_list_t peers;

static void peers_fini(void) { roster_list_destroy(&peers); }
static void stats_fini(void) { roster_list_count(&peers); }

void app_shutdown(void)
{
	peers_fini();
	stats_fini(); // want c-destructor-order
}
