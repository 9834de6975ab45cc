#include <stdlib.h>

struct link { struct link *next; };
struct host { struct link servers; };

void drop_first_server(void);

static void host_free(struct host *h)
{
	while (h->servers.next != &h->servers)
		drop_first_server();
	free(h);
}

void stop(struct host *h)
{
	if (h->servers.next == &h->servers)
		return;
	host_free(h);
	free(h); // want c-double-release
}
