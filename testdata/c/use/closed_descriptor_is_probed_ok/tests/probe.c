#include <fcntl.h>
#include <unistd.h>

int test_close(int fd)
{
	close(fd);
	return fcntl(fd, F_GETFD) == -1; // held back by c-deliberate-test
}
