// `tally` stores a new table through its out-parameter, which it replaces only when it is null.
#include <stdlib.h>

struct table { int total; };

static struct table *table_new(int rounds)
{
	struct table *t = calloc(1, sizeof(*t));

	if (!t)
		abort();
	for (int i = 0; i < rounds; i++)
		t->total += i;
	return t;
}

static void tally(int rounds, struct table **out)
{
	struct table *spare = NULL;

	if (!out)
		out = &spare;
	*out = table_new(rounds);
	if (spare)
		free(spare);
}

int run(void)
{
	struct table *t = table_new(1);

	free(t);
	tally(2, &t);
	t->total++;
	free(t);
	return 0;
}
