#include <stdlib.h>

struct table { int rows; };
struct cursor { struct table *seen; };
struct query { struct table *results; struct cursor *cursor; };

void cursor_init(struct cursor *c, struct query *q)
{
	c->seen = calloc(1, sizeof(*c->seen));
}

static void cursor_fini(struct cursor *c)
{
	c->seen->rows = 0;
}

void query_fini(struct query *q)
{
	free(q->results);
	cursor_fini(q->cursor);
}
