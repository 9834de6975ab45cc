#include <stdlib.h>
#include <unistd.h>

int exists(const char *path)
{
	char *resolved = realpath(path, NULL);

	if (!resolved)
		return -1;
	if (access(resolved, F_OK) < 0)
		return -1; // want c-leak
	free(resolved);
	return 0;
}
