#include <stdlib.h>

struct device {
	char *name;
};

struct port {
	struct device *device;
};

void port_reset(struct port *port);

void port_close(struct port *port)
{
	struct device *device = port->device;

	free(device->name);
	port_reset(port);
	free(device->name);
}
