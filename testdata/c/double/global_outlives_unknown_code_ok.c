#include <stdlib.h>

struct gate;
struct depot { struct gate *gate; };

void gate_signal(struct gate *gate);

static struct depot *depot;

void depot_stop(void)
{
	gate_signal(depot->gate);
	free(depot);
	depot = NULL;
}
