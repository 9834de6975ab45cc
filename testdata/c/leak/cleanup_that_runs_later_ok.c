#include <pthread.h>
#include <stdlib.h>
#include <string.h>

void release_later(void *);

int measure(const char *text)
{
    char *copy = NULL;
    int status;

    pthread_cleanup_push(release_later, &copy);
    copy = strdup(text);
    status = copy && strlen(copy) < 8 ? 0 : -1;
    pthread_cleanup_pop(1);
    return status;
}
