#include <stdlib.h>
#include <string.h>

struct note { char *text; int length; };

void *mem_alloc(size_t size)
{
	return malloc(size);
}

void mem_free(void *address)
{
	void *block, *none = NULL;

	memcpy(&block, address, sizeof(block));
	memcpy(address, &none, sizeof(none));
	free(block);
}

int drop_text(struct note *note)
{
	free(note);
	return note->length; // want c-use-after-release
}
