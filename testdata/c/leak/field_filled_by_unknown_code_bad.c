#include <stdlib.h>

struct reply { int code; struct link { struct link *next; } link; };

struct reply *reply_read(int source)
{
    struct reply *reply = calloc(1, sizeof(*reply));

    if (!reply)
        return NULL;
    if (unpack(source, &reply->code) < 0)
        return NULL; // want c-leak
    return reply;
}
