#include <pthread.h>
#include <stdlib.h>

struct peer {
	pthread_mutex_t lock;
	void *routes;
};

struct peer *allocate_peer(void);
int register_peer(const struct peer *peer);

struct peer *peer_new(int shared)
{
	struct peer *peer = allocate_peer();

	if (shared) {
		pthread_mutex_init(&peer->lock, NULL);
		peer->routes = malloc(64);
	}
	if (register_peer(peer) < 0)
		goto fail;
	return peer;
fail:
	if (peer->routes)
		pthread_mutex_destroy(&peer->lock); // held back by c-behind-flag
	return NULL;
}
