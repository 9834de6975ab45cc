#include <stdlib.h>
#include <unistd.h>

int exists(const char *path, char *buffer)
{
	char *resolved = realpath(path, buffer);

	if (!resolved)
		return -1;
	if (access(resolved, F_OK) < 0)
		return -1;
	return 0;
}
