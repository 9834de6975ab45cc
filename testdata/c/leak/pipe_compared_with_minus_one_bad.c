#include <unistd.h>

int spawn(void)
{
	int ends[2];

	if (pipe(ends) == -1)
		return -1;
	if (fork() == -1) {
		return -1; // want c-leak
	}
	close(ends[0]);
	close(ends[1]);
	return 0;
}
