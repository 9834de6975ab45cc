#include <stdlib.h>

static int *table;

static void at_end(void) { table[0] = 0; }

static int set_up(void)
{
	table = calloc(8, sizeof *table);
	if (!table)
		return -1;
	if (atexit(at_end) != 0) {
		free(table);
		return -1;
	}
	return 0;
}

int main(void)
{
	if (set_up())
		exit(1);
	return 0;
}
