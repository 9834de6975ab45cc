#include <errno.h>
#include <unistd.h>

void finish(int fd)
{
	int result;

	do
		result = close(fd);
	while (result < 0 && errno == EINTR);
}
