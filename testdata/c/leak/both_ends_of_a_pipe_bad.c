#include <unistd.h>

int spawn(void)
{
    int ends[2], child;

    if (pipe(ends) < 0)
        return -1;
    child = fork();
    if (child < 0) {
        return -1; // want c-leak
    }
    close(ends[child == 0]);
    return ends[child != 0];
}
