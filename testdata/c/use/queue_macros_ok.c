#include <stdlib.h>
#include <sys/queue.h>

struct job { int id; TAILQ_ENTRY(job) link; };
struct runner { TAILQ_HEAD(, job) jobs; };

int announce(int id);

void runner_drop(struct runner *r, struct job *j)
{
	TAILQ_REMOVE(&r->jobs, j, link);
	free(j);
}

int runner_add(struct runner *r, int id)
{
	struct job *j = calloc(1, sizeof(*j));

	if (!j)
		return -1;
	TAILQ_INSERT_TAIL(&r->jobs, j, link);
	if (announce(id) < 0) {
		TAILQ_REMOVE(&r->jobs, j, link);
		free(j);
		return -1;
	}
	return 0;
}
