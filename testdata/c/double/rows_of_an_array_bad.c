#include <unistd.h>

void close_pipes(void)
{
	int pipes[2][2];

	pipe(pipes[0]);
	pipe(pipes[1]);
	close(pipes[0][1]);
	close(pipes[0][1]); // want c-double-release
}
