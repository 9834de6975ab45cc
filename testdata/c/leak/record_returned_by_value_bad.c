#include <stdlib.h>

struct span { char *bytes; int length; };

static struct span span_of(char *bytes, int length)
{
    struct span span = {0};

    span.bytes = bytes;
    span.length = length;
    return span;
}

struct span blank_span(int length)
{
    char *bytes = calloc(1, 8);

    if (!bytes)
        abort();
    return span_of(NULL, length); // want c-leak "`bytes` is leaked"
}
