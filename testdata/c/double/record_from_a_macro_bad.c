#include <stdlib.h>

struct text { char *bytes; };

static void text_clear(struct text *text) { free(text->bytes); }

void reuse(void)
{
	struct text text;

	text.bytes = NULL;
	text = (struct text)TEXT_INITIALIZER;
	text_clear(&text);
	text_clear(&text); // want c-double-release
}
