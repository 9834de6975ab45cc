#include <stdlib.h>

struct job {
	int eager, done;
};

void notify(struct job *job);

void finish(struct job *job, char *scratch)
{
	if (job->eager)
		free(scratch);
	notify(job);
	if (!job->eager)
		free(scratch); // held back by c-changed-answer
}
