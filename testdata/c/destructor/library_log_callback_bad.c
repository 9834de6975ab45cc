/* A library was given a log function, and may call it as it ends. */
#include <stdlib.h>
#include <disk.h>

static int *verbosity;

static void on_message(int level) { *verbosity = level; }

void app_start(void) { disk_set_log(on_message); }

void app_shutdown(void)
{
    free(verbosity);
    disk_lib_exit(); // want c-destructor-order
}
