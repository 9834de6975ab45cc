#include <stdlib.h>

struct link { struct link *next, *prev; };
struct ring { struct link head; };
struct queue { struct ring ring; char *name; };

static void ring_init(struct ring *r)
{
	r->head.next = r->head.prev = &r->head;
}

static void queue_free(struct queue *q)
{
	struct link *first = q->ring.head.next;

	if (first != &q->ring.head) {
		first->prev = NULL;
		free(first);
	}
	free(q);
}

struct queue *queue_new(void)
{
	struct queue *q = calloc(1, sizeof(*q));

	if (!q)
		return NULL;
	ring_init(&q->ring);
	if (!(q->name = malloc(8))) {
		queue_free(q);
		return NULL;
	}
	return q;
}
