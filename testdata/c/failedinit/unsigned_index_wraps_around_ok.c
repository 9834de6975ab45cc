#include <stdlib.h>

int fill(char **out, size_t count)
{
	char *slots[8];
	size_t k;

	for (k = 0; k < count; k++)
		if (!(out[k] = malloc(8)))
			goto undo;
		else
			slots[k] = out[k];
	return 0;
undo:
	for (k--; k < count; k--)
		free(slots[k]);
	return -1;
}
