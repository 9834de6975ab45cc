// After a failed init the chain is empty, so no spare is stored and none is freed.
#include <stdlib.h>

struct node { struct node *next; };
struct pool { struct node *head, *tail; struct node **spares; unsigned spare_count; char *label; };

static int pool_init(struct pool *p)
{
	p->head = malloc(sizeof(*p->head));
	p->tail = malloc(sizeof(*p->tail));
	if (!p->head || !p->tail)
		return -1;
	p->head->next = p->tail;
	p->spare_count = 0;
	p->spares = malloc(4 * sizeof(*p->spares));
	if (!p->spares)
		return -1;
	p->label = malloc(16);
	return p->label ? 0 : -1;
}

static void pool_clear(struct pool *p)
{
	if (!p->head || !p->tail)
		return;
	for (struct node *n = p->head->next; p->spare_count < 4 && n != p->tail; n = n->next)
		p->spares[p->spare_count++] = n;
	p->head->next = p->tail;
}

static void pool_destroy(struct pool *p)
{
	pool_clear(p);
	for (unsigned i = 0; i < p->spare_count; i++)
		free(p->spares[i]);
	free(p->spares);
	free(p->label);
	free(p->head);
	free(p->tail);
}

int run(void)
{
	struct pool p = { 0 };

	if (pool_init(&p) != 0) {
		pool_destroy(&p);
		return 1;
	}
	pool_destroy(&p);
	return 0;
}
