#include <unistd.h>

void finish(int fd, int is_fatal)
{
	if (is_fatal) {
		close(fd);
		return;
	}
	close(fd);
}
