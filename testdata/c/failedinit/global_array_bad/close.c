#include <stdlib.h>

#include "device.h"

static void port_close(struct port *port)
{
	if (port->queue)
		free(port->queue); // want c-close-after-failed-init "`port->queue` is freed on a failure in `port_open`"
	port->queue = NULL;
}

void ports_close(void)
{
	for (int i = 0; i < port_count; i++)
		port_close(&ports[i]);
	free(ports);
}
