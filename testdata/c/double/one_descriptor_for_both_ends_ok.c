#include <unistd.h>

struct channel { int in, out; };

static void channel_close(struct channel *c)
{
	close(c->in);
	if (c->out != c->in)
		close(c->out);
}

void serve(int socket)
{
	struct channel c = { socket, socket };

	channel_close(&c);
}
