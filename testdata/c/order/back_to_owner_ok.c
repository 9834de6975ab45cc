#include <stdlib.h>

struct totals { int open; };
struct port;
struct bridge { struct totals *totals; struct port *uplink; };
struct port { struct bridge *bridge; };

void port_init(struct port *port, struct bridge *bridge)
{
	port->bridge = bridge;
}

static void port_free(struct port *port)
{
	port->bridge->totals->open--;
	free(port);
}

void bridge_free(struct bridge *b)
{
	port_free(b->uplink);
	free(b->totals);
	free(b);
}
