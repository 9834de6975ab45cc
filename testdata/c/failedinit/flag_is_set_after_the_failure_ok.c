#include <stdlib.h>

static int ready;
static char *table, *names;

static void stop(void)
{
	if (ready)
		free(table);
}

int start(void)
{
	if (!(table = malloc(64)))
		return -1;
	if (!(names = malloc(64))) {
		free(table);
		stop(); // held back by c-set-on-success
		return -1;
	}
	ready = 1;
	return 0;
}
