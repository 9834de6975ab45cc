#include <stdlib.h>

struct entry { int key; };
struct table;

static void evict(struct table *t, struct entry *e)
{
	TABLE_UNLINK(t, e);
	free(e);
}

void replace(struct table *t, struct entry *e)
{
	evict(t, e);
}
