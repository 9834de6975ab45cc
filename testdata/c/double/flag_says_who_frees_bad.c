#include <stdlib.h>

struct label {
	char *text;
	unsigned flags;
};

static void label_clear(struct label *label)
{
	free(label->text);
	label->text = NULL;
}

void consume_borrowed(struct label *label)
{
	free(label->text);
	label_clear(label); // want c-double-release
}
