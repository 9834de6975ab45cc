#include <stdlib.h>
#include <string.h>

int port_of(const char *address)
{
    char *copy = strdup(address), *colon, *end;
    long port;

    if (!copy)
        return -1;
    colon = strchr(copy, ':');
    if (!colon) {
        free(copy);
        return -1;
    }
    port = strtol(copy, &end, 10);
    if (end == copy) {
        free(copy);
        return -2;
    }
    free(copy);
    return port;
}
