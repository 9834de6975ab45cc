#include <stdlib.h>

static int prepare(const char *name, char **buffer)
{
	*buffer = NULL;
	if (!getenv(name))
		goto fail;
	*buffer = malloc(64);
	if (*buffer)
		return 0;
fail:
	free(*buffer);
	return -1;
}

int main(void)
{
	char *buffer;

	if (prepare("NO_SUCH_VARIABLE", &buffer) == 0)
		free(buffer);
	return 0;
}
