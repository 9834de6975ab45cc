#include <stdlib.h>

#ifdef COLLECTS_GARBAGE
#define LET_GO(block) ((void)0)
#else
#define LET_GO(block) free(block)
#endif

int is_ready(void);

char *make(void)
{
    char *block = malloc(8);

    if (!block)
        return NULL;
    if (!is_ready()) {
        LET_GO(block);
        return NULL;
    }
    return block;
}
