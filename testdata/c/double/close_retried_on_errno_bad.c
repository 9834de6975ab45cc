#include <errno.h>
#include <unistd.h>

void finish(int fd)
{
	int result;

	do
		result = close(fd); // want c-double-release
	while (result == 0);
}
