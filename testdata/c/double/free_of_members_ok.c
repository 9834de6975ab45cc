#include <stdlib.h>

struct box { char *label; };

void *box_alloc(size_t size)
{
	return calloc(1, size);
}

void box_free(void *data)
{
	struct box *box = data;

	free(box->label);
	memset(box, 0, sizeof(*box));
}

void discard(struct box *box)
{
	box_free(box);
	free(box);
}
