#include <unistd.h>

void finish(int fd, int is_fatal)
{
	if (is_fatal) {
		close(fd);
	}
	close(fd); // want c-double-release
}
