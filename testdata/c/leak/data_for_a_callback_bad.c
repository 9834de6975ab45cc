#include <stdlib.h>

static int timer_add(void (*action)(void *), void *data, int delay) { return delay < 0; }
static int timer_check(const char *name, void *data, int delay) { return delay < 0; }

static void ring(void *data) { free(data); }

int remind(int delay)
{
	int *count = calloc(1, sizeof *count);

	if (!count)
		return -1;
	timer_check("ring", count, delay);
	return 0; // want c-leak
}
