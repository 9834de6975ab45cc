// A failed creation's encoded error is taken out of the field before the cleanup runs.
#include <errno.h>
#include <stdint.h>
#include <stdlib.h>

struct ring { size_t slots; char *data; };
struct port { struct ring *rx; };

static inline void *error_pointer(long code) { return (void *)code; }
static inline int is_error(const void *p) { return (uintptr_t)p >= (uintptr_t)-4095; }

static struct ring *ring_create(size_t slots)
{
	struct ring *r;

	if (slots & (slots - 1))
		return error_pointer(-EINVAL);
	r = calloc(1, sizeof(*r));
	if (!r)
		return error_pointer(-ENOMEM);
	r->slots = slots;
	return r;
}

static void port_cleanup(struct port *p)
{
	if (p->rx) {
		free(p->rx->data);
		free(p->rx);
	}
}

int port_setup(struct port *p, size_t slots)
{
	p->rx = ring_create(slots);
	if (is_error(p->rx)) {
		p->rx = NULL;
		port_cleanup(p);
		return -1;
	}
	return 0;
}

int run(void)
{
	struct port p = { NULL };

	return port_setup(&p, 100) == 0;
}
