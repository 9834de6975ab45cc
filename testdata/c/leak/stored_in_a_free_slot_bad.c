#include <stdlib.h>

char *buffers[4];

int admit(void)
{
    char *buffer = malloc(8);

    if (!buffer)
        return -1;
    for (int i = 0; i < 4; i++) {
        if (!buffers[i]) {
            buffers[i] = buffer;
            return 0;
        }
    }
    return -1; // want c-leak
}
