// A close that answers SQLITE_BUSY leaves the connection open, so it may be closed again.
#include <sqlite3.h>
#include <stddef.h>

int store_shut(sqlite3 *db)
{
	int rc = sqlite3_close(db);

	if (rc == SQLITE_BUSY) {
		sqlite3_stmt *left;

		while ((left = sqlite3_next_stmt(db, NULL)) != NULL)
			sqlite3_finalize(left);
		rc = sqlite3_close(db);
	}
	return rc;
}
