/* Unwrapping runs the destroyer that the wrapper was made with, which frees the session around it. */
#include <stdlib.h>

struct face { int version; };
struct wrapper { struct face *face; void (*destroyer)(void *); };
struct session { struct face face; struct wrapper *wrapper; char *address; };

struct wrapper *wrap(struct face *face, void (*destroyer)(void *))
{
    struct wrapper *w = malloc(sizeof(*w));

    if (w) {
        w->face = face;
        w->destroyer = destroyer;
    }
    return w;
}

void unwrap(struct wrapper *w)
{
    if (w->destroyer)
        w->destroyer(w->face);
    free(w);
}

void session_open(struct session *s) { s->wrapper = wrap(&s->face, free); }

void trace(const char *);
static void farewell(void) { trace("closing"); }

void session_close(struct session *s)
{
    void *address;

    farewell();
    unwrap(s->wrapper);
    address = s->address; // want c-release-order "`s`"
    free(address);
}
