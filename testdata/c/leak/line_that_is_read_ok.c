#include <stdio.h>
#include <stdlib.h>

int has_only_comments(FILE *file)
{
    char *line = NULL;
    size_t room = 0;

    while (getline(&line, &room, file) > 0) {
        if (line[0] != '#') {
            free(line);
            return -1;
        }
    }
    free(line);
    return 0;
}
