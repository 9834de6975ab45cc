#include <stdlib.h>

struct base { int kind; };
struct list { struct base base; char *items; };
void construct(struct base *);
int fill(void);

int collect(void)
{
	struct list list;
	if (fill() < 0)
		goto out;
	list.items = malloc(8);
out:
	free(list.items); // want c-close-after-failed-init "has not set it"
	return 0;
}
