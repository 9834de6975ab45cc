// A failed open clears the slot when it frees the reader, so the set's cleanup passes over it.
#include <stdio.h>
#include <stdlib.h>

struct reader { FILE *file; };
struct merge { struct reader *inputs[4]; };

static int reader_open(const char *path, struct reader **out)
{
	struct reader *r = calloc(1, sizeof(*r));

	if (!r)
		return -1;
	*out = r;
	r->file = fopen(path, "r");
	if (!r->file) {
		free(r);
		*out = NULL;
		return -1;
	}
	return 0;
}

static void merge_close(struct merge *m)
{
	for (int i = 0; i < 4; i++) {
		if (!m->inputs[i])
			continue;
		fclose(m->inputs[i]->file);
		free(m->inputs[i]);
	}
}

int run(int argc, char **argv)
{
	struct merge m = { { NULL } };

	for (int i = 0; i < argc - 1 && i < 4; i++)
		if (reader_open(argv[i + 1], &m.inputs[i]) < 0)
			break;
	merge_close(&m);
	return 0;
}
