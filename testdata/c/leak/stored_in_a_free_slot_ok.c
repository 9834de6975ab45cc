#include <stdlib.h>

char *buffers[4];

/* Callers ask only while a slot is free. */
void admit(void)
{
    char *buffer = malloc(8);

    if (!buffer)
        return;
    for (int i = 0; i < 4; i++) {
        if (!buffers[i]) {
            buffers[i] = buffer;
            break;
        }
    }
} // held back by c-skipped-on-purpose
