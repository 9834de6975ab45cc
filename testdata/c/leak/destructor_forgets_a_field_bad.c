#include <stdlib.h>
#include <string.h>

struct route { char *from, *to; };

void route_free(struct route *route)
{
    free(route->from);
    free(route); // want c-leak "nothing releases that field"
}

struct route *route_new(const char *from, const char *to)
{
    struct route *route = calloc(1, sizeof(*route));

    if (route) {
        route->from = strdup(from);
        route->to = strdup(to);
    }
    return route;
}
