#include <stdlib.h>
#include <string.h>

char **copy_all(char **words, int count)
{
    char **copies = calloc(count + 1, sizeof(*copies));

    if (!copies)
        return NULL;
    for (int i = 0; i < count; i++) {
        copies[i] = strdup(words[i]);
        if (!copies[i]) {
            while (i--)
                free(copies[i]);
            free(copies);
            return NULL;
        }
    }
    return copies;
}
