#include <stdlib.h>

int next_name(char **name);

int collect(void)
{
	char **names = calloc(4, sizeof(*names));
	char *name;
	size_t count = 4;

	if (!names)
		goto fail;
	next_name(&name);
	free(names);
	return 0;
fail:
	for (size_t i = 0; i < count; i++)
		free(names[i]); // want c-close-after-failed-init
	return -1;
}
