#include <stdlib.h>

struct link { struct link *next, *prev; };
struct queue { struct link head; size_t offset; };

void chain_unlink(struct link *item);

static struct link *first_of(struct queue *queue)
{
	struct link *first = queue->head.next;

	chain_unlink(first);
	return first;
}

struct link *skip_one(struct queue *queue)
{
	struct link *skipped = first_of(queue), *kept = first_of(queue);

	free(skipped);
	return kept->next;
}
