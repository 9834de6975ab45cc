#include <sqlite3.h>

void store_shut(sqlite3 *db, sqlite3_stmt *query)
{
	if (sqlite3_close(db) != SQLITE_BUSY) {
		sqlite3_finalize(query);
		sqlite3_close(db); // want c-double-release
	}
}
