#include <stdlib.h>

struct state {
	int owns;
};

void settle(struct state *state);

static void finish(struct state *state, char *text)
{
	if (state->owns == 2)
		free(text);
}

void hand_back(struct state *state, char *text)
{
	state->owns = 2;
	free(text);
	settle(state);
	finish(state, text); // held back by c-forgotten-condition
}
