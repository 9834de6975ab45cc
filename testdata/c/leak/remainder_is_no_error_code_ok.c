#include <stdlib.h>

struct table { int *rows; };

int read_row(int index);

static int table_fill(struct table *table, int left)
{
	int used, *rows = calloc(4, sizeof *rows);

	if (!rows)
		return -1;
	table->rows = rows;
	for (int i = 0; i < 4; i++) {
		used = read_row(i);
		if (used < 0) {
			free(table->rows);
			table->rows = NULL;
			return used;
		}
		left -= used;
	}
	return left;
}

int table_load(struct table **out, int size)
{
	struct table *table = calloc(1, sizeof *table);

	if (!table)
		return -1;
	if (table_fill(table, size) < 0) {
		free(table);
		return -1;
	}
	*out = table;
	return 0;
}
