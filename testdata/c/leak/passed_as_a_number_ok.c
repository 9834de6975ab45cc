#include <stdint.h>
#include <stdlib.h>

static unsigned long bits;

static void remember(unsigned long value) { bits |= value << 1; }

void add(void)
{
    char *block = calloc(1, 8);

    if (!block)
        return;
    remember((unsigned long)block);
}
