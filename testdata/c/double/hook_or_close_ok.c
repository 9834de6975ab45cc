// A helper closes the descriptor, by a hook if one is set and else directly, and the caller does not.
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

struct client { int (*close_hook)(int); };

static void client_close_fd(const struct client *c, int fd)
{
	if (c->close_hook)
		c->close_hook(fd);
	else
		close(fd);
}

int first_byte(const struct client *c, const char *path)
{
	unsigned char byte = 0;
	int fd = open(path, O_RDONLY);

	if (fd < 0)
		return -1;
	if (read(fd, &byte, 1) != 1) {
		client_close_fd(c, fd);
		return -1;
	}
	if (close(fd) != 0)
		abort();
	return byte;
}

int run(void)
{
	struct client c = { NULL };

	first_byte(&c, "/dev/null");
	return 0;
}
