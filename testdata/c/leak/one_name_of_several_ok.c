#include <stdlib.h>
#include <string.h>

char *make(const char *kind, const char *mode)
{
    char *block = NULL;

    if (!strcmp(kind, "small")) {
        block = malloc(8);
        if (!block)
            return NULL;
    }
    if (strcmp(kind, "none") == 0)
        return NULL;
    return block;
}
