#include <stdlib.h>

#define STATEMENT_MAGIC 0x5a5a5a5a

struct statement {
	int magic;
	int rows;
};

int flush(struct statement *statement);

int statement_end(struct statement *statement, int option)
{
	if (statement->magic != STATEMENT_MAGIC)
		return -2;
	if (option != 1)
		return -1;
	free(statement);
	return 0;
}

int rows_at_end(struct statement *statement)
{
	statement_end(statement, 2);
	return statement->rows;
}
