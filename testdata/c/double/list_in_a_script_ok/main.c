#include <stdlib.h>

void fiber_end(char *stack)
{
	free(stack);
	free(stack); // held back by c-unbuilt-file
}
