#include <stdlib.h>

void *entry_for(void *table, char *key);
void drop(void *entry);
void reply(void);

void forget(void *table)
{
	char *key = calloc(1, 16);
	void *entry;

	if (!key)
		goto done;
	if ((entry = entry_for(table, key)) == NULL)
		goto done;
	drop(entry);
	free(key);
done:
	reply();
} // want c-leak
