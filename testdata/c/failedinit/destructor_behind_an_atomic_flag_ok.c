// The failure takes the flag back.
#include <stdatomic.h>
#include <stdlib.h>

int probe(void);

struct relay { atomic_int running; char *queue; };

int relay_init(struct relay *relay)
{
	if (!(relay->queue = malloc(64)))
		return -1;
	atomic_store(&relay->running, 1);
	if (probe() < 0) {
		atomic_store(&relay->running, 0);
		free(relay->queue); // held back by c-set-on-success
		return -1;
	}
	return 0;
}

void relay_destroy(struct relay *relay)
{
	if (atomic_load(&relay->running) == 0)
		return;
	if (relay->queue)
		free(relay->queue);
}
