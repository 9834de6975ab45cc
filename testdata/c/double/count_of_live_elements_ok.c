#include <stdlib.h>

struct table {
	int count;
	char *first;
};

static void table_clear(struct table *table)
{
	if (table->count > 0)
		free(table->first);
}

void table_drop_last(struct table *table)
{
	free(table->first);
	table_clear(table); // held back by c-counted-cleanup
}
