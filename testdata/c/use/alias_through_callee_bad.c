// The same string is passed as the old and the new value, so the setter frees it and then copies it.
#include <stdlib.h>
#include <string.h>

struct window { char *title; };

static void window_set_title(struct window *w, const char *title)
{
	free(w->title);
	w->title = strdup(title);
}

void window_refresh(struct window *w, const char *requested)
{
	window_set_title(w, requested ? requested : w->title); // want c-use-after-release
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
