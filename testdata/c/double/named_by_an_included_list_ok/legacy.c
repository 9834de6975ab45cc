#include <stdlib.h>

void forget(char *name)
{
	free(name);
	free(name); // held back by c-unbuilt-file
}
