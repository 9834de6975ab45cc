#include <stdlib.h>
#include <string.h>

char *user;

int parse(const char *text)
{
    char *name = NULL;

    for (int i = 0; text[i]; i++) {
        if (text[i] > 'a') {
            name = malloc(8);
            if (!name)
                return -1; // want c-leak
        }
    }
    if (strlen(text) > 8) {
        free(name);
        return -1;
    }
    user = name;
    return 0;
}
