/* The project's own function has the name of one from a library that it does not use. */
#include <stdlib.h>

struct store { int open; };

int sqlite3_close(struct store *db) { db->open = 0; return 0; }

int store_end(struct store *db)
{
    sqlite3_close(db);
    return db->open;
}
