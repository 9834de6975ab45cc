/* A fini that counts its users need not be the last. */
#include <stdlib.h>

static int *table;
int users;

static void table_fini(void)
{
    if (--users > 0)
        return;
    free(table);
}

static void report_fini(void) { table[0] = 0; }

void app_shutdown(void)
{
    table_fini();
    report_fini();
}
