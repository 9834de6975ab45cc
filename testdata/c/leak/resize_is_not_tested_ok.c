#include <stdlib.h>
#include <string.h>

struct text { char *bytes; };

int text_grow(struct text *text, size_t size)
{
	text->bytes = realloc(text->bytes, size);
	memset(text->bytes, 0, size);
	if (size > 100)
		return -1;
	return 0;
}
