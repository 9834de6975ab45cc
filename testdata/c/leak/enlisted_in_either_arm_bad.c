#include <stdlib.h>

struct node { int depth; };

static struct node *node_add(struct tree *tree, int near)
{
	struct node *node = calloc(1, sizeof(*node));

	if (!node)
		return NULL;
	node->depth = near;
	return node;
}

void grow(struct tree *tree, int near)
{
	struct node *node = node_add(tree, near);

	if (!node)
		return;
	node->depth++;
} // want c-leak
