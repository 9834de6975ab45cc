#include <stdlib.h>

struct note { int size; };

static void note_drop(struct note *note)
{
	free(note);
	free(note); // want c-double-release
}

void discard(struct note *note)
{
	note_drop(note);
	note_drop(note); // want c-double-release
}
