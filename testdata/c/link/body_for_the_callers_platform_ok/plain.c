#include <unistd.h>

#ifndef _WIN32
int post(int fd, const char *text)
{
	if (write(fd, text, 1) < 0) {
		close(fd);
		return -1;
	}
	return 0;
}
#endif

#ifdef _WIN32
int post(int fd, const char *text)
{
	return text ? 0 : -1;
}
#endif
