#include <stdlib.h>

void forget(char *name)
{
	free(name);
	free(name); // want c-double-release
}
