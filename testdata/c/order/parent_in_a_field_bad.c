#include <infiniband/verbs.h>

struct port { struct ibv_context *context; struct ibv_pd *domain; };

void port_open(struct port *port, struct ibv_device *device)
{
	port->context = ibv_open_device(device);
	port->domain = ibv_alloc_pd(port->context);
}

void port_close(struct port *port)
{
	ibv_close_device(port->context);
	ibv_dealloc_pd(port->domain); // want c-release-order "`port->domain` is released after `port->context`"
}
