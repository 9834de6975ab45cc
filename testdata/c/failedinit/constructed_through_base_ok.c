#include <stdlib.h>

struct base { int kind; };
struct list { struct base base; char *items; };
void construct(struct base *);
int fill(void);

int collect(void)
{
	struct list list;
	construct(&list.base);
	if (fill() < 0)
		goto out;
	list.items = malloc(8);
out:
	free(list.items);
	return 0;
}
