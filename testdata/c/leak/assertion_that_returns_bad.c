#include <stdlib.h>

#define EXPECT(condition) do { if (!(condition)) return -1; } while (0)

int fill_block(int size)
{
    char *block = malloc(8);

    if (!block)
        return -1;
    EXPECT(size < 8); // want c-leak "`block` is leaked"
    free(block);
    return 0;
}
