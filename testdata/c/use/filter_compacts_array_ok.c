// The filter frees what it drops and moves the rest to the front; only the returned count is read.
#include <stdio.h>
#include <stdlib.h>

struct job { int cost; };
struct batch { struct job *jobs[4]; int count; };

static int keep_cheap(struct job **jobs, int count, int limit)
{
	int kept = 0;

	for (int i = 0; i < count; i++) {
		struct job *job = jobs[i];

		if (job->cost <= limit) {
			if (kept != i)
				jobs[kept] = job;
			kept++;
		} else {
			free(job);
		}
	}
	return kept;
}

void run_batch(struct batch *b, int limit)
{
	b->count = keep_cheap(b->jobs, b->count, limit);
	for (int i = 0; i < b->count; i++)
		printf("%d\n", b->jobs[i]->cost);
}

int run(void)
{
	struct batch b = { .count = 4 };

	for (int i = 0; i < 4; i++) {
		if (!(b.jobs[i] = malloc(sizeof(struct job))))
			abort();
		b.jobs[i]->cost = 9 - 2 * i;
	}
	run_batch(&b, 5);
	for (int i = 0; i < b.count; i++)
		free(b.jobs[i]);
	return 0;
}
