#include <stdlib.h>

struct port { int closing, users; };

static void port_destroy(struct port *p)
{
	if (p->closing)
		return;
	p->closing = 1;
	free(p);
}

void retire(struct port *p)
{
	port_destroy(p);
	port_destroy(p); // want c-use-after-release
}
