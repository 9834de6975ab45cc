#include <libpq-fe.h>
#include <stdlib.h>

long count_orders(PGconn *conn)
{
	PGresult *rows = PQexec(conn, "select count(*) from orders");
	const char *text = PQgetvalue(rows, 0, 0);
	long count;

	PQfinish(conn);
	count = strtol(text, NULL, 10);
	PQclear(rows);
	return count;
}
