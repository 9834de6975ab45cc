#include <unistd.h>

int closed_descriptor_is_refused(int fd)
{
	char byte;

	close(fd);
	return read(fd, &byte, 1) == -1;
}
