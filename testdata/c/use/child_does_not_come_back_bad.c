#include <unistd.h>

void serve_forever(int fd);

int ask(int fds[2])
{
	char reply;

	if (getpid() == 1) {
		close(fds[0]);
		serve_forever(fds[1]);
	}
	return read(fds[0], &reply, 1); // want c-use-after-release
}
