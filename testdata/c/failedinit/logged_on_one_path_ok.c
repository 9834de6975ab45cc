#include <stdlib.h>

struct link {
	char *buffer;
};

struct transfer {
	struct link *link;
	int verbose;
};

void note(struct transfer *transfer);
int handshake(void);

int link_open(struct transfer *transfer)
{
	struct link *link = transfer->link;

	link->buffer = malloc(64);
	if (transfer->verbose)
		note(transfer);
	if (handshake() < 0) {
		free(link->buffer);
		link->buffer = NULL;
		return -1;
	}
	return 0;
}

void link_close(struct link *link)
{
	if (link->buffer)
		free(link->buffer);
}
