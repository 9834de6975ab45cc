#include <stdlib.h>

struct checker {
	char *state;
	int active;
};

int checker_restart(struct checker *checker)
{
	char *state;

	free(checker->state);
	checker->active = 0;
	state = malloc(8);
	if (!state)
		return -1;
	checker->state = state;
	checker->active = 1;
	return 0;
}

void checker_free(struct checker *checker)
{
	if (checker->active)
		free(checker->state);
}
