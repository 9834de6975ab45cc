#include <stdlib.h>

void *mem_alloc(size_t size)
{
	return malloc(size);
}

void mem_free(void *block, int owned)
{
	if (owned)
		free(block);
}

int first(int *numbers)
{
	mem_free(numbers, 0);
	return numbers[0];
}
