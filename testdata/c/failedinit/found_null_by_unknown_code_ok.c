#include <stdlib.h>

struct link {
	char *buffer;
};

struct link *pick_link(int number);
int start(struct link *link);

static void link_destroy(struct link *link)
{
	free(link->buffer);
	free(link);
}

int bring_up(int number)
{
	struct link *link = pick_link(number);

	if (!link)
		return -1;
	if (start(link) < 0)
		goto fail;
	return 0;
fail:
	link_destroy(link);
	return -1;
}
