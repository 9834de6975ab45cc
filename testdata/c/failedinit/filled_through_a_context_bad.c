#include <stdlib.h>

struct table {
	char **rows;
};

struct loader {
	struct table *table;
};

void for_each_line(const char *path, void *context);

static void load(struct table *table, const char *path)
{
	struct loader loader = { table };

}

static void table_free(struct table *table)
{
	free(table->rows[0]);
	free(table->rows);
	free(table);
}

void check(const char *path)
{
	struct table *table = calloc(1, sizeof(*table));

	if (!table)
		return;
	load(table, path);
	if (!getenv("VERBOSE"))
		goto out;
	abort();
out:
	table_free(table); // want c-close-after-failed-init "does not accept null"
}
