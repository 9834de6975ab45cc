#include <stdlib.h>
#include <string.h>

struct note { struct note *next; char *text; };
static struct note *notes;

static int note_add(char *text)
{
    struct note *note = malloc(sizeof(*note));

    if (!note)
        return -1;
    note->text = text;
    note->next = notes;
    notes = note;
    return 0;
}

int remember(const char *text, int urgent)
{
    char *copy = strdup(text);

    if (!copy)
        return -1;
    if (note_add(copy) < 0) {
        free(copy);
        return -1;
    }
    if (urgent)
        return -2;
    return 0;
}
