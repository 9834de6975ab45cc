#include <stdlib.h>

struct session { int steps; };

#ifndef HAVE_OPTIONS_DROP
static void options_drop(void *options)
{
	free(options);
}
#endif

int finish(struct session *session, void *options)
{
	options_drop(session);
	return session->steps; // want c-use-after-release "`session`"
}
