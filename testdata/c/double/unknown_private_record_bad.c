// The record's layout is private to this file, so the poller that gets it as a key cannot reset the freed field.
#include <stdlib.h>
#include <poller.h>

struct client { char *inbox; int fd; };

struct client *client_new(int fd)
{
	struct client *c = calloc(1, sizeof(*c));

	if (c) {
		c->fd = fd;
		c->inbox = malloc(512);
	}
	return c;
}

static void client_free(struct client *c)
{
	free(c->inbox);
	free(c);
}

void client_hang_up(poller_t *poller, struct client *c)
{
	free(c->inbox);
	poller_forget(poller, c->fd, c);
	client_free(c); // want c-double-release
}
