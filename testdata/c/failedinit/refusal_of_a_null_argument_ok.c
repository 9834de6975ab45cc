#include <stdlib.h>

static int apply(char **name, const char *source, const char *patch)
{
	if (!source)
		return -1;
	if (!patch)
		return -1;
	*name = malloc(8);
	return *name ? 0 : -1;
}

const char *read_text(void);

int run(void)
{
	char *name;
	int error = apply(&name, read_text(), read_text());

	if (error == 0)
		name[0] = 0;
	free(name); // held back by c-refused-argument
	return error;
}
