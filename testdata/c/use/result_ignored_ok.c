// The channel is read before a destructor that refuses only busy channels.
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

struct channel { int busy; int id; };

static int channel_destroy(struct channel *c)
{
	if (c->busy)
		return -EBUSY;
	free(c);
	return 0;
}

void channel_retire(struct channel *c)
{
	printf("channel %d retired\n", c->id);
	channel_destroy(c);
}

int run(void)
{
	struct channel *c = calloc(1, sizeof(*c));

	if (!c)
		return 1;
	channel_retire(c);
	return 0;
}
