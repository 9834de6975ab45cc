// The retry runs when the first close has worked, and not when it was refused.
#include <sqlite3.h>
#include <stddef.h>

int store_shut(sqlite3 *db)
{
	int rc = sqlite3_close(db);

	if (rc != SQLITE_BUSY) {
		sqlite3_stmt *left;

		while ((left = sqlite3_next_stmt(db, NULL)) != NULL) // want c-use-after-release
			sqlite3_finalize(left);
		rc = sqlite3_close(db);
	}
	return rc;
}
