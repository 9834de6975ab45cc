// A destructor that refuses only busy channels has its result ignored, and the idle channel is then read.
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
	channel_destroy(c);
	printf("channel %d retired\n", c->id); // want c-use-after-release
}

int run(void)
{
	struct channel *c = calloc(1, sizeof(*c));

	if (!c)
		return 1;
	channel_retire(c);
	return 0;
}
