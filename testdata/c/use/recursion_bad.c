// The recursive call frees each child, and the loop then reads the child's sibling link.
#include <stdlib.h>

struct element { struct element *child, *sibling; };

void element_free(struct element *e)
{
	struct element *c = e->child;

	while (c) {
		element_free(c);
		c = c->sibling; // want c-use-after-release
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
