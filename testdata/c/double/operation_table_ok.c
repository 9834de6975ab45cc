#include <stdlib.h>

struct object;
struct operations { void (*destroy)(struct object *); };
struct object { const struct operations *ops; };

static void destroy_plain(struct object *o) { free(o); }
static const struct operations plain = {destroy_plain};

static void object_destroy(struct object *o) { o->ops->destroy(o); }

int main(void)
{
	struct object *o = malloc(sizeof(*o));
	o->ops = &plain;
	object_destroy(o);
	return 0;
}
