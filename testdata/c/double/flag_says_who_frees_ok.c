#include <stdlib.h>

struct label {
	char *text;
	unsigned flags;
};

static void label_clear(struct label *label)
{
	if (label->flags & 1)
		free(label->text);
	label->text = NULL;
}

void consume_borrowed(struct label *label)
{
	free(label->text);
	label_clear(label); // held back by c-chosen-by-flag
}
