#include <fcntl.h>
#include <unistd.h>

int test_close(int fd)
{
	close(fd);
	fsync(fd); // want c-use-after-release
	return 1;
}
