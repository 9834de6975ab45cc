#include <stdlib.h>

static char *heap;
static unsigned long used;

void *shared_malloc(size_t size);

static void shared_free(void *block) { used &= ~(1UL << ((char *)block - heap) / 64); }

int is_ready(void);

char *make(void)
{
    char *block = shared_malloc(64);

    if (!block)
        return NULL;
    if (!is_ready()) {
        shared_free(block);
        return NULL;
    }
    return block;
}
