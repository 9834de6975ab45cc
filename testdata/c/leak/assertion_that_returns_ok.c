#include <stdlib.h>

#define EXPECT(condition) do { if (!(condition)) return -1; } while (0)

int test_fill_block(int size)
{
    char *block = malloc(8);

    if (!block)
        return -1;
    EXPECT(size < 8); // held back by c-failed-test
    free(block);
    return 0;
}
