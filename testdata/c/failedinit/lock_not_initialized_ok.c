#include <pthread.h>
#include <stdlib.h>

struct context { pthread_mutex_t lock; char *table; };
int probe(void);

struct context *context_new(void)
{
	struct context *c = calloc(1, sizeof(*c));
	if (!c)
		return NULL;
	if (probe())
		goto release;
	pthread_mutex_init(&c->lock, NULL);
	c->table = malloc(64);
	if (!c->table)
		goto destroy;
	return c;
destroy:
	pthread_mutex_destroy(&c->lock);
release:
	free(c);
	return NULL;
}
