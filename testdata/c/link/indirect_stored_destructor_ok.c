/* The list was created with free as its value destructor, and alone frees its values. */
#include <stdlib.h>
#include <string.h>

struct cell { struct cell *link; void *value; };
struct list { struct cell *head; void (*drop)(void *); };

static void list_init(struct list *l, void (*drop)(void *))
{
    l->head = NULL;
    l->drop = drop;
}

static int list_push(struct list *l, void *value)
{
    struct cell *c = malloc(sizeof(*c));

    if (!c)
        return -1;
    c->value = value;
    c->link = l->head;
    l->head = c;
    return 0;
}

static void list_destroy(struct list *l)
{
    while (l->head) {
        struct cell *c = l->head;

        l->head = c->link;
        l->drop(c->value);
        free(c);
    }
}

int run(void)
{
    struct list paths;
    char *home = strdup("/home");

    if (!home)
        return 1;
    list_init(&paths, free);
    if (list_push(&paths, home) < 0) {
        free(home);
        return 1;
    }
    list_destroy(&paths);
    return 0;
}
