#include <unistd.h>

int post(int fd, const char *text)
{
	if (write(fd, text, 1) < 0) {
		close(fd);
		return -1;
	}
	return 0;
}
