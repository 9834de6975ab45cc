#include <stdlib.h>
#include <sys/queue.h>

struct job { int id; TAILQ_ENTRY(job) link; };
TAILQ_HEAD(jobs, job);

static int drain(struct jobs *jobs)
{
	struct job *job;
	int last = 0;

	while ((job = TAILQ_FIRST(jobs)) != NULL) {
		TAILQ_REMOVE(jobs, job, link);
		last = job->id;
		free(job);
	}
	return last;
}

int main(void)
{
	struct jobs jobs = TAILQ_HEAD_INITIALIZER(jobs);
	struct job *job = calloc(1, sizeof(*job));
	TAILQ_INSERT_TAIL(&jobs, job, link);
	return drain(&jobs);
}
