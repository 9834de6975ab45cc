// The sibling link is saved before the recursive call frees the child.
#include <stdlib.h>

struct element { struct element *child, *sibling; };

void element_free(struct element *e)
{
	struct element *c = e->child;

	while (c) {
		struct element *sibling = c->sibling;

		element_free(c);
		c = sibling;
	}
	free(e);
}

int run(void)
{
	struct element *root = calloc(1, sizeof(*root));

	if (!root)
		return 1;
	root->child = calloc(1, sizeof(*root));
	element_free(root);
	return 0;
}
