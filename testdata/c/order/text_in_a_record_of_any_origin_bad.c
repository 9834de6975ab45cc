#include <libpq-fe.h>
#include <stdio.h>

struct text { char *bytes; };
struct session { PGresult *result; struct text *table; char *column; };

void name_column(struct session *session, struct text *name)
{
	session->column = PQfname(session->result, 0);
}

void finish(struct session *session)
{
	PQclear(session->result);
	puts(session->column); // want c-release-order
}
