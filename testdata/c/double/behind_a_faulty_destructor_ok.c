#include <stdlib.h>

struct note { int size; };

static void note_drop(struct note *note)
{
	free(note);
}

void discard(struct note *note)
{
	note_drop(note);
}
