#include <stdlib.h>

void fiber_end(char *stack)
{
	free(stack);
	free(stack); // want c-double-release
}
