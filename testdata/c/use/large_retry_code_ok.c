#include <stdlib.h>

enum { TRY_AGAIN = -70 };

struct link { int tries; };

int say_goodbye(void);

static int finish(struct link *link)
{
	int status = say_goodbye();

	if (status == TRY_AGAIN)
		return status;
	free(link);
	return status;
}

void hang_up(struct link *link)
{
	if (finish(link) == TRY_AGAIN)
		link->tries++; // held back by c-one-code
}
