#include <stdlib.h>

struct port { int closing, users; };

static void port_destroy(struct port *p)
{
	if (--p->users > 0)
		return;
	free(p);
}

void retire(struct port *p)
{
	port_destroy(p);
	port_destroy(p);
}
