/* A handler registered through a wrapper of atexit frees the history, which a destructor then saves. */
#include <stdio.h>
#include <stdlib.h>

static int *history;

static void run_at_exit(void (*handler)(void))
{
    if (atexit(handler) != 0) {
        fputs("cannot register an exit handler\n", stderr);
        abort();
    }
}

static void history_release(void)
{
    free(history);
}

static void history_save(void)
{
    if (history)
        printf("%d\n", history[0]);
}

__attribute__((destructor)) static void last_step(void)
{
    history_save(); // want c-destructor-order
}

int main(void)
{
    history = calloc(16, sizeof(*history));
    if (!history)
        return 1;
    run_at_exit(history_release);
    return 0;
}
