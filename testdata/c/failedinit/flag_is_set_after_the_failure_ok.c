#include <stdlib.h>

static int ready;
static char *table, *names;

static void stop(void)
{
	if (ready)
		free(table);
}

static void clear_names(void) { free(names); }

static void stop_naming(void)
{
	if (ready)
		clear_names();
}

int start_naming(void)
{
	if (!(names = malloc(64)))
		return -1;
	if (!(table = malloc(64))) {
		free(names);
		stop_naming(); // held back by c-set-on-success
		return -1;
	}
	ready = 1;
	return 0;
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
