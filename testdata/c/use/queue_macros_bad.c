#include <stdlib.h>
#include <sys/queue.h>

struct job { int id; TAILQ_ENTRY(job) link; };
struct runner { TAILQ_HEAD(, job) jobs; };

int announce(int id);

void runner_drop(struct runner *r, struct job *j)
{
	free(j);
	TAILQ_REMOVE(&r->jobs, j, link); // want c-use-after-release
}

int runner_add(struct runner *r, int id)
{
	struct job *j = calloc(1, sizeof(*j));

	if (!j)
		return -1;
	TAILQ_INSERT_TAIL(&r->jobs, j, link);
	if (announce(id) < 0) {
		free(j);
		return -1; // want c-use-after-release
	}
	return 0;
}
