// An item is freed once after a call to item_get_size, which takes no reference.
#include <stdlib.h>

struct item { size_t size; int kind; };

size_t item_get_size(const struct item *item);

int item_consume(struct item *item, size_t *budget)
{
	size_t size = item_get_size(item);
	int rc = 0;

	if (size > *budget) {
		rc = -1;
	} else {
		*budget -= size;
	}
	free(item);
	return rc;
}
