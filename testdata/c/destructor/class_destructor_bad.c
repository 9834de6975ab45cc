/* The type of an object tells which destructor a class system runs for it. */
#include <stdlib.h>

typedef void (*method)(void *);
struct class { method destruct; method *chain; };
struct object { struct class *class; };
struct roster { struct object base; int *seats; };
struct guest { struct object base; int seat; };

static struct roster roster;
static struct guest host;

static void roster_end(struct roster *r) { free(r->seats); }
static void guest_end(struct guest *g) { roster.seats[g->seat] = 0; }

struct class roster_class = { (method)roster_end };
struct class guest_class = { (method)guest_end };

static void object_destruct(struct object *o)
{
    for (method *m = o->class->chain; *m; m++)
        (*m)(o);
}

void party_finalize(void)
{
    object_destruct((struct object *)&roster);
    object_destruct((struct object *)&host); // want c-destructor-order "calls `object_destruct((struct object *)&host)`, which needs `roster.seats`"
}
