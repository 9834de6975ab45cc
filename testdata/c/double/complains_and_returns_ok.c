// Callers cannot learn that a function with no result gave up, so they count on its close.
#include <stdio.h>
#include <unistd.h>

static void finish(int fd)
{
	if (fsync(fd) != 0) {
		fprintf(stderr, "cannot sync\n");
		return;
	}
	close(fd);
}

void save(int fd)
{
	finish(fd);
}
