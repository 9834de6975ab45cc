#include <stdlib.h>

struct text { char *bytes; };

static void *text_realloc(void *block, size_t size)
{
    void *moved = realloc(block, size);

    if (!moved)
        free(block);
    return moved;
}

int grow(struct text *text, size_t size)
{
    text->bytes = text_realloc(text->bytes, size);
    if (!text->bytes)
        return -1;
    return 0;
}
