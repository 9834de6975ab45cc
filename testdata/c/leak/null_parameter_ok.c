#include <stdlib.h>

#define RETURN_IF_FAIL(condition) do { if (!(condition)) return -1; } while (0)
#define SOFT_ASSERT(condition) RETURN_IF_FAIL(condition)

int limit(void);

int describe(const char *name, int size)
{
    char *text = malloc(8);

    if (!text)
        return -1;
    if (!name)
        return -2; // held back by c-defensive-test
    RETURN_IF_FAIL(size > 0); // held back by c-defensive-test
    SOFT_ASSERT(size < limit()); // held back by c-defensive-test
    free(text);
    return 0;
}
