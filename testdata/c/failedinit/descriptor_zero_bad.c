#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct watcher { int fd; char *name; };

static void watcher_free(struct watcher *w)
{
	if (w->fd != -1)
		close(w->fd);
	free(w->name);
	free(w);
}

struct watcher *watcher_new(const char *name)
{
	struct watcher *w = calloc(1, sizeof(*w));
	if (!w)
		return NULL;
	w->name = strdup(name);
	if (!w->name) {
		watcher_free(w); // want c-close-after-failed-init "descriptor 0"
		return NULL;
	}
	w->fd = dup(2);
	return w;
}
