#include <stdlib.h>

struct emitter;
struct part { struct emitter *events; };
struct whole { struct part *part; };

void emit_farewell(struct emitter *events);

static void part_destroy(struct part *part, int reason)
{
	emit_farewell(part->events);
	free(part);
}

void whole_finish(struct whole *whole)
{
	part_destroy(whole->part, 0);
	if (whole->part) // a listener may have put another there
		part_destroy(whole->part, 0);
}
