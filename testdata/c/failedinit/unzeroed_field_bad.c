#include <stdlib.h>
#include <string.h>

struct table { char *keys, *values; };

static void table_free(struct table *table)
{
	free(table->keys);
	free(table->values);
	free(table);
}

int main(int argc, char **argv)
{
	struct table *table = malloc(sizeof(*table));
	if (!table)
		return 1;
	table->keys = argc > 1 ? strdup(argv[1]) : NULL;
	if (!table->keys)
		goto out;
	table->values = malloc(8);
out:
	table_free(table); // want c-close-after-failed-init "has not set it"
	return 0;
}
