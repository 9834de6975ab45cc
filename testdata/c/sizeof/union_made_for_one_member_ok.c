#include <stdlib.h>

struct leaf {
	int kind;
};

struct fork {
	int kind;
	union node *left, *right;
};

struct note {
	int line;
};

union node {
	int kind;
	struct leaf leaf;
	struct fork fork;
};

union node *leaf_new(void)
{
	union node *node = calloc(1, sizeof(struct leaf));

	return node;
}
