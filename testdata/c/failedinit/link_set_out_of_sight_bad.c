#include <stdlib.h>

struct item {
	struct item *next, *other;
};

int enlist(const struct item *item);

struct item *item_new(void)
{
	struct item *item = malloc(sizeof(*item));

	if (!item)
		return NULL;
	if (enlist(item) < 0)
		goto fail;
	return item;
fail:
	free(item->other); // want c-close-after-failed-init
	return NULL;
}
