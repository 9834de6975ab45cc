// The event is deleted while its base lives; freeing its plain storage later does not touch the base.
#include <event2/event.h>
#include <event2/event_struct.h>
#include <stdlib.h>

int wait_readable(int fd, event_callback_fn ready)
{
	struct event_base *base = event_base_new();
	struct event *watch;

	if (!base)
		return -1;
	watch = malloc(sizeof(*watch));
	if (!watch) {
		event_base_free(base);
		return -1;
	}
	event_assign(watch, base, fd, EV_READ, ready, NULL);
	event_add(watch, NULL);
	event_base_dispatch(base);
	event_del(watch);
	event_base_free(base);
	free(watch);
	return 0;
}
