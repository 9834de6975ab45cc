#include <stddef.h>

struct node { long key[4]; };

int fits(const struct node *node, size_t room)
{
	return sizeof(node) <= 8;
}
