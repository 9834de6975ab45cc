#include <stdlib.h>

struct item { struct item *next, **back; int chosen; };
struct list { struct item *first; };

static void keep_only(struct list *l, struct item *kept)
{
	free(l->first);
	kept->chosen = 1;
}

void choose_first(struct list *l)
{
	keep_only(l, l->first); // want c-use-after-release
}
