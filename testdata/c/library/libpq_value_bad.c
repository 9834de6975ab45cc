#include <libpq-fe.h>
#include <stdlib.h>

long count_orders(PGconn *conn)
{
	PGresult *rows = PQexec(conn, "select count(*) from orders");
	const char *text = PQgetvalue(rows, 0, 0);
	long count;

	PQfinish(conn);
	PQclear(rows);
	count = strtol(text, NULL, 10); // want c-release-order
	return count;
}
