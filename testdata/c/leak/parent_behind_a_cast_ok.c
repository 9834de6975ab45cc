#include <stdlib.h>

struct image { int width; };

static void *image_malloc(void *parent, size_t size)
{
    void *block = malloc(size);

    if (parent)
        on_closing(parent, free, block);
    return block;
}

int blank(struct image *image)
{
    char *row = image_malloc(AS_OBJECT(image), 8);

    if (!row)
        return -1;
    row[0] = 0;
    return 0;
}
