/* A library's store is closed while a cursor opened on it is still to be closed. */
#include <kvs.h>

int store_is_empty(const char *path)
{
    kvs_store *store = kvs_open(path);
    kvs_cursor *cursor;
    int empty = 1;

    if (!store)
        return -1;
    cursor = kvs_cursor_open(store);
    if (cursor) {
        empty = !kvs_cursor_step(cursor);
        kvs_cursor_close(cursor);
    }
    kvs_close(store);
    return empty;
}

long store_count(const char *path)
{
    kvs_store *store = kvs_open(path);
    kvs_cursor *cursor;
    long count = 0;

    if (!store)
        return -1;
    cursor = kvs_cursor_open(store);
    if (!cursor) {
        kvs_close(store);
        return -1;
    }
    while (kvs_cursor_step(cursor))
        count++;
    kvs_close(store);
    kvs_cursor_close(cursor); // want c-release-order
    return count;
}
