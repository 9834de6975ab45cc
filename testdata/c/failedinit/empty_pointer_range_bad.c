// The destructor reads the first element of a set that has no storage.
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
	struct cell *c = s->storage;

	free(c->text);
	free(s->storage);
	free(s);
}

int run(void)
{
	struct set *s = set_new();
	char *note = malloc(16);

	if (!note) {
		set_destroy(s); // want c-close-after-failed-init
		return 1;
	}
	free(note);
	set_destroy(s);
	return 0;
}
