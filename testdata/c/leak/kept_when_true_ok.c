#include <stdlib.h>
#include <string.h>

int is_full(void);

int add_name(const char *text)
{
    char *name;

    if (is_full())
        return 0;
    name = strdup(text);
    if (!name)
        goto refused;
    if (!vector_grow(name))
        goto refused;
    return 1;
refused:
    free(name);
    return 0;
}
