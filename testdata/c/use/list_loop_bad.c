#include <stdlib.h>

struct node { struct node *next; };

static void free_all(struct node *head)
{
	for (struct node *n = head; n; n = n->next) // want c-use-after-release "`n` is used after it was freed"
		free(n);
}

int main(void)
{
	free_all(calloc(1, sizeof(struct node)));
	return 0;
}
