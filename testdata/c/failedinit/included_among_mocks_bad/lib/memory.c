#include <stdlib.h>

static int fetch_table(char **table)
{
	return 0;
}

void refresh(void)
{
	char *table;

	if (fetch_table(&table) != 0)
		return;
	if (!getenv("CHANGED"))
		goto out;
	abort();
out:
	free(table); // want c-close-after-failed-init "has not set it"
}
