#include <stdlib.h>

struct hub {
	struct peer *first;
};

struct peer {
	struct hub *hub;
};

static void peer_free(struct peer *peer)
{
	free(peer);
}

static void hub_free(struct hub *hub)
{
	if (hub->first)
		peer_free(hub->first);
	free(hub);
}

static void free_both(struct hub *hub, struct peer *peer)
{
	peer_free(peer);
	hub_free(hub);
}

void run(struct hub *hub)
{
	struct peer *peer = calloc(1, sizeof *peer);

	if (!peer)
		return;
	peer->hub = hub;
	hub->first = peer;
	free_both(hub, peer); // want c-double-release
}
