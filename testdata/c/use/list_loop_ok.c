#include <stdlib.h>

struct node { struct node *next; };

static void free_all(struct node *head)
{
	for (struct node *n = head, *next; n && (next = n->next, 1); n = next)
		free(n);
}

int main(void)
{
	free_all(calloc(1, sizeof(struct node)));
	return 0;
}
