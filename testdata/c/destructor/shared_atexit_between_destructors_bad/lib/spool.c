/* In a shared library the constructor's atexit handler frees the spool before a destructor with a priority drains it. */
#include <stdio.h>
#include <stdlib.h>

static char *spool;

static void spool_release(void)
{
    free(spool);
}

__attribute__((constructor)) static void spool_load(void)
{
    spool = calloc(1, 64);
    if (!spool)
        abort();
    atexit(spool_release);
}

__attribute__((destructor(200))) static void spool_drain(void)
{
    putchar(spool[0]); // want c-destructor-order
}

void spool_write(char c)
{
    spool[0] = c;
}
