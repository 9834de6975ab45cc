#include <stdlib.h>

void (*free_hook)(void *);

static int give_back(void *block)
{
	if (free_hook)
		free_hook(block);
	else
		free(block);
	return 0;
}

void finish(char *block)
{
	give_back(block);
	
}
