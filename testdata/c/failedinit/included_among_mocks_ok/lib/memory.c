#include <stdlib.h>

int fetch_table(char **table);

void refresh(void)
{
	char *table;

	if (fetch_table(&table) != 0)
		return;
	if (!getenv("CHANGED"))
		goto out;
	abort();
out:
	free(table);
}
