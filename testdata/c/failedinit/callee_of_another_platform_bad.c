#include <stdlib.h>
#include <unistd.h>

struct waker {
	int ends[2];
	int mode;
};

int probe(void);

static void waker_close(struct waker *waker)
{
#ifndef WIN32
	close(waker->ends[1]);
#endif
}

int waker_start(struct waker **out)
{
	struct waker *waker = malloc(sizeof *waker);

	if (!waker)
		return -1;
#ifndef WIN32
	waker->mode = 1;
#else
	waker->mode = 0;
#endif
	if (probe() < 0)
		goto fail;
	*out = waker;
	return 0;
fail:
	waker_close(waker); // want c-close-after-failed-init
	return -1;
}
