#include <stdlib.h>

struct link { char *queue; };

int create_queue(char *memory);
int next_event(void);
int is_route(int event);

static int set_up(struct link *l)
{
	if (create_queue(l->queue) == 0)
		return 0;
	free(l->queue);
	return -1;
}

// No route is resolved while a link is being shut down.
static int on_route(struct link *l) { return set_up(l); }
static int dispatch(struct link *l, int event) { return is_route(event) ? on_route(l) : 0; }
static int drain(struct link *l) { return dispatch(l, next_event()); }

void shut_down(struct link *l)
{
	if (drain(l) < 0)
		free(l->queue); // held back by c-distant-failure
}
