#include <stdlib.h>

struct hub {
	struct peer *first;
};

struct peer {
	struct hub *hub;
	struct peer *next, *previous;
};

static void peer_free(struct peer *peer)
{
	if (peer->previous)
		peer->previous->next = peer->next;
	else
		peer->hub->first = peer->next;
	free(peer);
}

static void hub_free(struct hub *hub)
{
	while (hub->first)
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
	free_both(hub, peer);
}
