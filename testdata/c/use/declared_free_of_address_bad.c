#include <stddef.h>

struct note { char *text; int length; };

void *mem_alloc(size_t size);
void mem_free(void *what);

int drop(struct note *note)
{
	mem_free(note);
	return note->length; // want c-use-after-release
}
