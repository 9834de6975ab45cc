#include <errno.h>
#include <stdlib.h>

#include "device.h"

struct port *ports;
int port_count;

static int port_open(struct port *port)
{
	int err;

	port->queue = malloc(16);
	if (!port->queue)
		return -errno;
	err = getenv("PORT_IS_READY") ? 0 : EINVAL;
	if (err) {
		err = -err;
		goto undo;
	}
	return 0;
undo:
	free(port->queue);
	return err;
}

int main(int argc, char **argv)
{
	port_count = argc + 1;
	ports = calloc(port_count, sizeof(*ports));
	if (!ports)
		return 1;
	for (int i = 0; i < port_count; i++)
		if (port_open(&ports[i]))
			break;
	ports_close(); // want c-close-after-failed-init "`ports[i].queue` is freed on a failure in `port_open`"
	return 0;
}
