#include <stdlib.h>

struct transport {
	int buffers, depth;
};

void drain(struct transport *transport);

static int is_pooled(const struct transport *transport)
{
	return transport->buffers > 0;
}

void stop(struct transport *transport, char *scratch)
{
	if (is_pooled(transport))
		free(scratch);
	drain(transport);
	if (!is_pooled(transport))
		free(scratch);
}
