#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct link {
	struct link *spare;
	char *buffer;
	int fd;
};

struct link *spare_links;

static struct link *take_link(int fd)
{
	struct link *link = spare_links;

	spare_links = link->spare;
	memset(link, 0, sizeof(*link));
	(void)fd;
	return link;
}

struct link *new_links(void);

static void refill(void)
{
	spare_links = new_links();
}

int adopt(int fd)
{
	struct link *link;

	refill();
	link = take_link(fd);
	link->buffer = malloc(512);
	if (!link->buffer) {
		close(link->fd); // want c-close-after-failed-init
		return -1;
	}
	return 0;
}
