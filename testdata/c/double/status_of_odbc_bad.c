#include <sql.h>
#include <stdlib.h>

int fetch(char *row, SQLHSTMT statement)
{
	SQLRETURN status = SQL_ERROR;

	if (!statement)
		free(row);
	else
		status = SQLFetch(statement);
	if (!SQL_SUCCEEDED(status))
		free(row); // want c-double-release
	return status;
}
