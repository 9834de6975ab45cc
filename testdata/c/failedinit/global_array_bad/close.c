#include <stdlib.h>

#include "device.h"

static void port_close(struct port *port)
{
	if (port->queue)
		free(port->queue);
	port->queue = NULL;
}

void ports_close(void)
{
	for (int i = 0; i < port_count; i++)
		port_close(&ports[i]);
	free(ports);
}
