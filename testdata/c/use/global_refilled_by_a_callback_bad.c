#include <stdlib.h>

struct tree { struct tree *left, *right; int value; };
typedef int visitor(int value);

static int *found;
static int count;

static void walk_in_order(struct tree *tree, visitor *visit)
{
	if (tree->left)
		walk_in_order(tree->left, visit);
	if ((*visit)(tree->value))
		return;
	if (tree->right)
		walk_in_order(tree->right, visit);
}

void tree_walk(struct tree *tree, visitor *visit)
{
	walk_in_order(tree, visit);
}

static int collect(int value)
{
	count += value;
	return 0;
}

static int ignore(int value)
{
	return value;
}

void tree_check(struct tree *tree)
{
	tree_walk(tree, ignore);
}

int first_of(struct tree *tree)
{
	if (found) {
		free(found);
		found = NULL;
	}
	count = 0;
	tree_walk(tree, collect);
	return found[0]; // want c-use-after-release
}
