#include <errno.h>
#include <unistd.h>

void finish(int fd)
{
	int result;

	do
		result = close(fd); // held back by c-retry
	while (result < 0 && errno == EINTR);
}
