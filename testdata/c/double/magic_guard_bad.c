// The destructor is called twice, and its guard reads the magic number from the freed timer.
#include <stdlib.h>

#define TIMER_MAGIC 0x54494d52u

struct timer { unsigned magic; long period; };

static void timer_destroy(struct timer *t)
{
	if (!t || t->magic != TIMER_MAGIC)
		return;
	t->magic = 0;
	free(t);
}

int timer_run_once(struct timer *t)
{
	int rc = 0;

	if (t->period <= 0) {
		timer_destroy(t);
		rc = -1;
	}
	timer_destroy(t); // want c-double-release
	return rc;
}

int run(void)
{
	struct timer *t = calloc(1, sizeof(*t));

	if (!t)
		return 1;
	t->magic = TIMER_MAGIC;
	return timer_run_once(t) == 0;
}
