#include <stdlib.h>

struct checker {
	char *state;
	int active;
};

int checker_restart(struct checker *checker)
{
	char *state;

	free(checker->state); // want c-close-after-failed-init "released but still set"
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
