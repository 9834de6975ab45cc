#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

int main(void)
{
	int fd = dup(1);
	if (fd < 0)
		return 1;
	if (fork() == 0) {
		close(fd);
		_exit(0);
	}
	wait(NULL);
	close(fd);
	if (fd != -1 && close(fd) != 0) // want c-double-release "closed twice"
		abort();
	return 0;
}
