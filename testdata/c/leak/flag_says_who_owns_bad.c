#include <stdlib.h>
#include <string.h>

int check(const char *);
int owns(void);

int verify(const char *text)
{
    char *copy = strdup(text);
    int status;

    if (!copy)
        return -1;
    status = strlen(copy) > 8 ? -1 : 0;
    if (status < 0)
        return status; // want c-leak "`copy` is leaked"
    if (owns())
        free(copy);
    return status;
}
