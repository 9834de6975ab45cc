// The failure is recorded as slot 0, but the test before the use looks for -1.
#include <stdio.h>
#include <stdlib.h>

struct link { char *window; int slot; };
struct notice { int slot; };

static void log_notice(struct notice *n) { printf("slot %d\n", n->slot); }
static void drop_notice(struct notice *n) { (void)n; }

void (*announce[2])(struct notice *) = { log_notice, drop_notice };

static int link_open(struct link *l, int slot)
{
	l->window = calloc(1, 64);
	if (!l->window)
		return -1;
	l->slot = slot;
	if (slot < 2) {
		free(l->window);
		return -1;
	}
	return 0;
}

int run(int argc, char **argv)
{
	struct link l;
	struct notice n;

	(void)argv;
	if (link_open(&l, argc) < 0)
		l.slot = 0;
	n.slot = l.slot;
	announce[argc & 1](&n);
	l.slot = n.slot;
	if (l.slot == -1)
		return 0;
	l.window[0] = 1; // want c-use-after-release
	free(l.window);
	return 0;
}
