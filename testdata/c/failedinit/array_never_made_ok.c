#include <stdlib.h>

int next_name(char **name);

int collect(size_t count)
{
	char **names = NULL;
	char *name;

	if (next_name(&name) < 0)
		goto fail;
	free(names);
	return 0;
fail:
	for (size_t i = 0; i < count; i++)
		free(names[i]); // held back by c-empty-array
	return -1;
}
