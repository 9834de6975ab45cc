#include <unistd.h>

void serve_forever(int fd);

int ask(int fds[2])
{
	char reply;

	if (fork() == 0) {
		close(fds[0]);
		serve_forever(fds[1]);
	}
	return read(fds[0], &reply, 1); // held back by c-forked-child
}
