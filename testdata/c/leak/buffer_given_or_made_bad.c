#include <stdio.h>
#include <stdlib.h>

static char *spell(char *buffer, int number)
{
    char *text = buffer;

    if (!text)
        text = malloc(16);
    if (!text)
        return NULL;
    snprintf(text, 16, "%d", number);
    return text;
}

int show(int number)
{
    char *text = spell(NULL, number);

    if (!text)
        return -1;
    return puts(text); // want c-leak "`text` is leaked"
}
