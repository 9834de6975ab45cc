// A new set has no storage and a size of 0, so the walk over its range never reads an element.
#include <stdlib.h>

struct cell { char *text; };
struct set { void *storage; size_t bytes; };

static struct set *set_new(void)
{
	struct set *s = calloc(1, sizeof(*s));

	if (!s)
		abort();
	return s;
}

static void set_destroy(struct set *s)
{
	for (struct cell *c = s->storage; (char *)c + sizeof(*c) <= (char *)s->storage + s->bytes; c++)
		free(c->text);
	free(s->storage);
	free(s);
}

int run(void)
{
	struct set *s = set_new();
	char *note = malloc(16);

	if (!note) {
		set_destroy(s);
		return 1;
	}
	free(note);
	set_destroy(s);
	return 0;
}
