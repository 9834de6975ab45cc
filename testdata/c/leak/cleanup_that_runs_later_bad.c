#include <pthread.h>
#include <stdlib.h>
#include <string.h>

void release_later(void *);

int measure(const char *text)
{
    char *copy = NULL;
    int status;

    copy = strdup(text);
    status = copy && strlen(copy) < 8 ? 0 : -1;
    return status; // want c-leak "no path of `measure`"
}
