#include <stdlib.h>

struct waiter { char **reply; int done; };

static struct waiter *pending;

void poll_once(void);
int check(int id);

static int ask(char **reply)
{
	struct waiter *w = calloc(1, sizeof(*w));

	if (!w)
		return -1;
	w->reply = reply;
	pending = w;
	poll_once();
	pending = NULL;
	free(w);
	return 0;
}

int fetch(int id)
{
	char *reply;

	if (ask(&reply) < 0)
		return -1;
	if (check(id) < 0)
		goto fail;
	return 0;
fail:
	free(reply);
	return -1;
}
