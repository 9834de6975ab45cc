#include <event2/event.h>

void restart(struct event_base *old, struct event_base *replacement)
{
	struct event timer;

	event_assign(&timer, old, -1, 0, 0, 0);
	event_base_free(old);
	event_add(&timer, 0); // want c-release-order
}
