#include <libpq-fe.h>
#include <stdio.h>

struct text { char *bytes; };
struct session { PGresult *result; struct text *table; char *column; };

void name_column(struct session *session, struct text *name)
{
	name->bytes = PQfname(session->result, 0);
}

void finish(struct session *session)
{
	PQclear(session->result);
	puts(session->table->bytes);
}
