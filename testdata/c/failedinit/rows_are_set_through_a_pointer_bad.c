#include <unistd.h>

int spawn(int count)
{
	int storage[8][2];
	int (*pipes)[2] = storage;
	int i;

	if (chdir("/") < 0)
		goto error;
	return 0;
error:
	for (i = 0; i < count; i++)
		if (pipes[i][0] != -1)
			close(pipes[i][0]); // want c-close-after-failed-init
	return -1;
}
