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
    if (strcmp(mode, "none") == 0)
        return NULL; // want c-leak
    return block;
}
