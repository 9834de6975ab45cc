#include <stdlib.h>

struct peer { int references; };

int is_ready(void);

struct peer *peer_new(void)
{
    struct peer *peer = calloc(1, sizeof(*peer));

    if (!peer)
        return NULL;
    if (!is_ready()) {
        return NULL; // want c-leak
    }
    return peer;
}
