// The operand of a release is a part of the cleanup.
#include <stdlib.h>

struct state { char *name; };

int state_try(void)
{
	struct state *state = calloc(1, sizeof(*state));
	int err = -1;

	if (!state)
		return err;
	state->name = malloc(8);
	err = state->name ? 0 : -1;
out:
	free(state->name);
	free(state);
	return err;
}
