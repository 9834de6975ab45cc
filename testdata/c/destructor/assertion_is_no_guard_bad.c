#include <stdlib.h>

#include <assert.h>

static char *state;
static int ready;

static char current(void)
{
	assert(ready);
	return *state;
}

void shut_down(void)
{
	free(state);
	ready = 0;
	current(); // want c-destructor-order
}
