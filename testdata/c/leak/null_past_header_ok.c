// An allocator returns a pointer past its own header. Where that is null, nothing was allocated.
#include <stdlib.h>

void report(const char *);

int label_make(char **out, int size)
{
	char *label = malloc(size);

	if (!label)
		return -1;
	label += 1;
	if (!label)
		return -1;
	*out = label;
	return 0;
}
