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

void shut_down(struct link *l)
{
	if (set_up(l) < 0)
		free(l->queue); // want c-close-after-failed-init
}
