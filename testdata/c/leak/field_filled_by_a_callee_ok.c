#include <stdlib.h>

struct table { int *slots; };
struct scope { struct table names; int depth; };

int is_too_deep(int);

static int table_init(struct table *table)
{
    table->slots = calloc(8, sizeof(int));
    return table->slots ? 0 : -1;
}

struct scope *scope_new(int depth)
{
    struct scope *scope = calloc(1, sizeof(*scope));

    if (!scope)
        return NULL;
    if (table_init(&scope->names) < 0) {
        free(scope);
        return NULL;
    }
    if (is_too_deep(depth)) {
        free(scope->names.slots);
        free(scope);
        return NULL;
    }
    return scope;
}
