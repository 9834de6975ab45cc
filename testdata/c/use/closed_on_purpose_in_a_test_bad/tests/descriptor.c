#include <unistd.h>

int closed_descriptor_is_refused(int fd)
{
	char byte;

	close(fd);
	return close(fd) == 0; // want c-double-release
}
