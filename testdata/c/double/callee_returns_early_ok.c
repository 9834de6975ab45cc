#include <unistd.h>

int load_header(int number);
void copy_body(int number, int fd);

static void export(int number, int fd)
{
	if (load_header(number))
		return;
	copy_body(number, fd);
}

void export_first(int fd)
{
	export(1, fd);
	close(fd);
}
