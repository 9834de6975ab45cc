#include <stdlib.h>

struct table { size_t size; };

size_t count_keys(struct table *table);

static char **table_keys(struct table *table, size_t *count)
{
	char **keys = table->size ? calloc(table->size, sizeof(char *)) : NULL;

	*count = count_keys(table);
	return keys;
}

int is_quiet(void);

int dump(struct table *table)
{
	size_t count;
	char **keys = table_keys(table, &count);

	if (keys == NULL || count == 0)
		return -1;
	free(keys);
	return 0;
}
