#include <stdlib.h>

static void (*free_hook)(void *);
void set_free_hook(void (*hook)(void *)) { free_hook = hook; }

static void release(void *p)
{
	if (free_hook)
		free_hook(p);
	else
		free(p);
}

int main(void)
{
	char *p = malloc(1);
	release(p);
	return 0;
}
