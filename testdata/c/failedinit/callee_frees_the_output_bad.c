#include <stdlib.h>

static int prepare(const char *name, char **buffer)
{
	if (!getenv(name))
		goto fail;
	*buffer = malloc(64);
	if (*buffer)
		return 0;
fail:
	free(*buffer); // want c-close-after-failed-init "has not set it"
	return -1;
}

int main(void)
{
	char *buffer;

	if (prepare("NO_SUCH_VARIABLE", &buffer) == 0)
		free(buffer);
	return 0;
}
