#include <stdlib.h>

static int ready;
static char *table;

int load(char *into);

static void stop(void)
{
	if (ready)
		free(table);
}

int start(void)
{
	if (!(table = malloc(64)))
		return -1;
	if (load(table) < 0) {
		free(table);
		stop(); // held back by c-set-on-success
		return -1;
	}
	ready = 1;
	return 0;
}
