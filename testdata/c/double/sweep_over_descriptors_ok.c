#include <unistd.h>

void close_from(int first, int last)
{
	int fd = first;

	for (; fd <= last; fd++)
		close(fd);
	close(first); // held back by c-descriptor-sweep
}
