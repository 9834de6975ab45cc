#include <stdlib.h>

struct node {
	struct node *down;
	char *text;
};

static void forget(struct node *top)
{
	top->text = NULL;
}

void drop(struct node *top)
{
	struct node *deep = top->down->down->down->down->down;

	free(deep->text);
	forget(top);
	free(deep->text); // want c-double-release
}
