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
#ifdef OPTIONS_DROP_TAKES_A_SESSION
	options_drop(session, options);
#else
	options_drop(options);
#endif
	return session->steps;
}
