#include <stdlib.h>

struct peer {
	struct peer *next;
	int fd;
};

struct server {
	struct peer peers;
};

int dial(void);

int add_peer(struct server *server)
{
	struct peer *peer = malloc(sizeof(*peer));

	if (!peer)
		return -1;
	peer->next = server->peers.next;
	server->peers.next = peer;
	peer->fd = dial();
	if (peer->fd < 0) {
		server->peers.next = peer->next;
		free(peer);
		return -1;
	}
	return 0;
}
