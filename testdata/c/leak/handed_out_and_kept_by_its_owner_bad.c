#include <stdlib.h>

struct extra { int lasting; };
struct port { void *private; };

int port_start(int number);

static int port_new(struct port **port_out, struct extra **extra_out)
{
	struct port *port = calloc(1, sizeof *port);
	struct extra *extra = calloc(1, sizeof *extra);

	if (!port || !extra)
		abort();
	*extra_out = extra;
	*port_out = port;
	return 0;
}

static void port_close(struct port *port);

int port_open(int number, struct port **out)
{
	struct port *port;
	struct extra *extra = NULL;

	port_new(&port, &extra);
	extra->lasting = 1;
	if (port_start(number) != 0)
		goto fail;
	port->private = extra;
	*out = port;
	return 0;
fail:
	port_close(port);
	return -1; // want c-leak
}

static void port_close(struct port *port)
{
	free(port->private);
	free(port);
}
