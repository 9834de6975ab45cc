// event_del reads the base, which has been freed.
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
	event_base_free(base);
	event_del(watch); // want c-release-order
	free(watch);
	return 0;
}
