#include <stdlib.h>

struct wait { char **reply; int status; };
int check(void);

static void (*pending)(struct wait *);

static int request(char **reply)
{
	struct wait wait = { 0 };

	pending(&wait);
	return wait.status;
}

int fetch(void)
{
	char *reply;

	if (request(&reply) < 0)
		return -1;
	if (check() < 0)
		goto fail;
	return 0;
fail:
	free(reply); // want c-close-after-failed-init
	return -1;
}
