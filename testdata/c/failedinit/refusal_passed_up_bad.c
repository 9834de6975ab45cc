#include <stdlib.h>

struct table {
	char *rows;
	size_t count;
};

static void *resize(void *block, size_t size)
{
	void *larger;

	if (size == 0) {
		free(block);
		return NULL;
	}
	larger = realloc(block, size);
	if (!larger) {
		free(block);
		return NULL;
	}
	return larger;
}

static int table_grow(struct table *table)
{
	char *rows = resize(table->rows, table->count * 8);

	if (!rows)
		return -1;
	table->rows = rows;
	return 0;
}

int table_prepare(struct table *table)
{
	if (table_grow(table) < 0) {
		free(table->rows); // want c-close-after-failed-init
		table->rows = NULL;
		return -1;
	}
	return 0;
}
