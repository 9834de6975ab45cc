// Only the iterator returns DONE, so a failed `make` is never taken for success.
#include <stdlib.h>

enum { OK, DONE, NO_MEMORY };
struct store { int (*make)(char **); };

static int make(char **out, size_t size)
{
	char *row = malloc(size);

	if (!row)
		return NO_MEMORY;
	*out = row;
	return OK;
}

static int make_small(char **out) { return make(out, 8); }
static int make_large(char **out) { return make(out, 800); }
static int next_row(int *left) { return (*left)-- > 0 ? OK : DONE; }

static const struct store stores[] = { { make_small }, { make_large } };

int run(int argc, char **argv)
{
	const struct store *s = &stores[argc & 1];
	char *row = NULL;
	int rc = s->make(&row);

	(void)argv;
	free(row);
	if (!rc)
		rc = s->make(&row);
	if (!rc)
		rc = next_row(&argc);
	if (rc == DONE)
		rc = OK;
	if (!rc) {
		row[0] = 0;
		free(row);
	}
	return rc;
}
