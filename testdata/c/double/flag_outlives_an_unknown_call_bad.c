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
	if (job->done)
		free(scratch); // want c-double-release
}
