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
        return -1; // want c-leak
    }
    port = strtol(copy, &end, 10);
    if (end == copy) {
        return -2; // want c-leak
    }
    free(copy);
    return port;
}
