#include <stdlib.h>

struct note {
	char *text;
	int length;
};

void *mem_malloc(size_t size)
{
	return malloc(size);
}

void mem_free(void *address)
{
	void **pointer = address;

	if (!*pointer)
		return;
	free(*pointer);
	*pointer = NULL;
}

int drop_text(struct note *note)
{
	char *text = note->text;

	mem_free(&note->text);
	return note->length + (text != NULL);
}
