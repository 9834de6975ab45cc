#include <stdlib.h>

struct packet { char *log; };
struct handler { void (*destroy)(struct packet *); };

static void drop_log(struct packet *packet) { free(packet->log); }

static struct handler logging = { drop_log }, counting = { NULL };
struct handler *logger = &logging, *counter = &counting;

void finish(struct packet *packet)
{
	if (logger->destroy)
		logger->destroy(packet);
	if (logger->destroy)
		logger->destroy(packet); // want c-double-release
}
