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
	free(box);
}

void discard(struct box *box)
{
	box_free(box);
	free(box); // want c-double-release
}
