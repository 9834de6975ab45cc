#include <unistd.h>

#define QUIET 0x100
#define PRIVATE 0x200

int tune(int fd);

static int prepare(int fd, int flags)
{
	if ((flags & QUIET) && tune(fd) < 0) {
		close(fd);
		return -1;
	}
	if ((flags & PRIVATE) && tune(fd) < 0) {
		close(fd);
		return -1;
	}
	return 0;
}

void use(int fd)
{
	if (prepare(fd, KIND_STREAM) < 0)
		close(fd);
}
