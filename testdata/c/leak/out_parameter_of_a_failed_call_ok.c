#include <stdio.h>
#include <stdlib.h>

int greet(const char *name)
{
    char *line;

    if (asprintf(&line, "hello %s", name) <= 0)
        return -1;
    if (puts(line) < 0) {
        free(line);
        return -1;
    }
    free(line);
    return 0;
}
