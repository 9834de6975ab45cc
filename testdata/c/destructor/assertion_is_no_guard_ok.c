#include <stdlib.h>

#include <assert.h>

static char *state;
static int ready;

static char current(void)
{
	if (!ready)
		return 0;
	return *state;
}

void shut_down(void)
{
	free(state);
	ready = 0;
	current();
}
