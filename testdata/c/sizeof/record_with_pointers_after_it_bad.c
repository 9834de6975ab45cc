#include <stdlib.h>

struct node {
	long key, value;
	struct node *children[];
};

struct node *node_new(size_t count)
{
	struct node *node;

	node = malloc(sizeof(node) + count * sizeof(node)); // want c-sizeof-mismatch
	return node;
}
