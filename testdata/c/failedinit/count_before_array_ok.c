#include <stdlib.h>

struct menu { char **items; int count; };

static void menu_free(struct menu *m)
{
	for (int i = 0; i < m->count; i++)
		free(m->items[i]);
	free(m->items);
	free(m);
}

struct menu *menu_new(int count)
{
	struct menu *m = calloc(1, sizeof(*m));

	if (!m)
		return NULL;
	m->items = calloc(count, sizeof(*m->items));
	if (!m->items) {
		menu_free(m);
		return NULL;
	}
	m->count = count;
	return m;
}
