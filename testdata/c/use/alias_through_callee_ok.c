// The setter copies the new value before it frees the old one, which may be the same string.
#include <stdlib.h>
#include <string.h>

struct window { char *title; };

static void window_set_title(struct window *w, const char *title)
{
	char *copy = strdup(title);

	free(w->title);
	w->title = copy;
}

void window_refresh(struct window *w, const char *requested)
{
	window_set_title(w, requested ? requested : w->title);
}

int run(void)
{
	struct window w = { strdup("untitled") };

	if (!w.title)
		return 1;
	window_refresh(&w, NULL);
	free(w.title);
	return 0;
}
