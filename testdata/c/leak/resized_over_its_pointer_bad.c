#include <stdlib.h>

struct text { char *bytes; size_t room; };

int text_grow(struct text *text)
{
    text->bytes = realloc(text->bytes, 2 * text->room);
    if (!text->bytes)
        return -1; // want c-leak "overwrites the only pointer"
    text->room *= 2;
    return 0;
}
