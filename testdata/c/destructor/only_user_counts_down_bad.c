/* A count that has only one user runs out when that one leaves. */
#include <stdlib.h>

static int *table;
static int users;

static void table_open(void) { users++; }
void app_start(void) { table_open(); }

static void table_close(void)
{
    if (--users == 0)
        free(table);
}

static void report_close(void) { table[0] = 0; }

void app_shutdown(void)
{
    table_close();
    report_close(); // want c-destructor-order "`table`"
}
