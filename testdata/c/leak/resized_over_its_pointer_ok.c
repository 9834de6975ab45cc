#include <stdlib.h>

struct text { char *bytes; size_t room; };

int text_grow(struct text *text)
{
    char *old = text->bytes;

    text->bytes = realloc(text->bytes, 2 * text->room);
    if (!text->bytes) {
        text->bytes = old;
        return -1;
    }
    text->room *= 2;
    return 0;
}
