#include <fcntl.h>
#include <unistd.h>
#include "codes.h"

static long attach(const char *path, int *out)
{
	long code = 0;
	int fd = open(path, O_RDONLY);

	if (fd < 0)
		code = DISK_E_ABSENT;
	if (!code)
		*out = fd;
	return code;
}

long check(void)
{
	int fd;
	long code = attach("first", &fd);

	if (code == DISK_E_ABSENT)
		code = attach("second", &fd);
	if (code)
		return code;
	close(fd);
	return 0;
}
