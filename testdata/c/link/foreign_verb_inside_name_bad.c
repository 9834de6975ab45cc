/* A query's result is given to the library's free_result, and its rows are counted afterwards. */
#include <dbc.h>

int table_exists(dbc_conn *conn, const char *probe)
{
    dbc_result *result = dbc_query(conn, probe);

    if (!result)
        return 0;
    dbc_free_result(result);
    return 1;
}

long pending_orders(dbc_conn *conn)
{
    dbc_result *result = dbc_query(conn, "select id from orders where open");
    long rows;

    if (!result)
        return -1;
    dbc_free_result(result);
    rows = dbc_row_count(result); // want c-use-after-release
    return rows;
}
