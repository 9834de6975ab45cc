#include <stdlib.h>

struct node { int depth; };

static struct node *node_add(struct tree *tree, int near)
{
	struct node *node = calloc(1, sizeof(*node));

	if (!node)
		return NULL;
	if (near)
		tree_insert_near(tree, node);
	else
		tree_insert_far(tree, node);
	return node;
}

void grow(struct tree *tree, int near)
{
	struct node *node = node_add(tree, near);

	if (!node)
		return;
	node->depth++;
}
