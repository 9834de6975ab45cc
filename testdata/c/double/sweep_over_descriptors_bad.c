#include <unistd.h>

void close_from(int first, int last)
{
	int fd = first;

		close(fd);
	close(first); // want c-double-release
}
