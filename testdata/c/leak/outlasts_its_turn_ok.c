#include <stdlib.h>
#include <string.h>

char *user;

/* The text is one name, so every turn stores its copy. */
void parse(const char *text)
{
    for (int i = 0; text[i]; i++) {
        char *name = strdup(text + i);

        if (!name)
            abort();
        if (text[i] > 'a')
            user = name;
    }
} // held back by c-earlier-turn
