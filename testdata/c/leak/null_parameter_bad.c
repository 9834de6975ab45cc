#include <stdlib.h>

#define RETURN_IF_FAIL(condition) do { if (!(condition)) return -1; } while (0)

int describe(const char *name, int size)
{
    char *text = malloc(8);

    if (!text)
        return -1;
    if (!*name)
        return -2; // want c-leak
    free(text);
    return 0;
}
