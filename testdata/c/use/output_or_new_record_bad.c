#include <stdlib.h>

struct text { char *bytes; };

void *take(size_t size);

static struct text *make_text(char *bytes, int copy, struct text *given)
{
	struct text *text = given;

	if (!given && !(text = take(sizeof(*text))))
		return NULL;
	text->bytes = copy ? take(8) : bytes;
	return text;
}

int detach(struct text *text)
{
	char *old = text->bytes;

	make_text(old, 1, NULL);
	free(old);
	return text->bytes[0]; // want c-use-after-release
}
