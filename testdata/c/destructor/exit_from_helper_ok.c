/* A function frees the path and exits, and the handler frees it again. */
#include <stdlib.h>

static char *path;

static void bye(void) { free(path); }

void start(void) { atexit(bye); }

static void leave(int status) { exit(status); }

void on_quit(void)
{
    free(path);
    path = NULL;
    leave(0);
}
