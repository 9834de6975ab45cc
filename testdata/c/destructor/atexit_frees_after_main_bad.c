/* main's own shutdown frees the pid file name without clearing it, and the exit handler frees it again. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char *pid_path;

static void at_exit_cleanup(void)
{
    free(pid_path); // want c-destructor-order
}

static void server_shutdown(void)
{
    printf("removing %s\n", pid_path);
    free(pid_path);
}

int main(void)
{
    pid_path = strdup("server.pid");
    if (!pid_path)
        return 1;
    atexit(at_exit_cleanup);
    puts("serving");
    server_shutdown();
    return 0;
}
