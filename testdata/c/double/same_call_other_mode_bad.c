#include <stdlib.h>

struct query {
	int rows;
};

int mode_ends_it(int mode);

void query_free(struct query *query, int mode)
{
	query->rows = 0;
	if (mode_ends_it(mode))
		free(query);
}

void rewind_query(struct query *query)
{
	query_free(query, DB_UNBIND);
	query_free(query, DB_UNBIND); // want c-double-release
}
