#include <stdio.h>

struct node { struct node *next; };

void *scratch_alloc(size_t size);
void give_back(void *block);

void *arena_alloc(size_t size)
{
	return scratch_alloc(size);
}

void arena_free(void *block)
{
	if (block)
		printf("done with %p\n", block);
}

void drop_all(struct node *node)
{
	while (node) {
		arena_free(node);
		node = node->next;
	}
}
