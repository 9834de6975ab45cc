#include <stdlib.h>

struct job { int id; };

int enqueue(int priority);

static int submit(struct job *job, void (*discard)(void *))
{
	if (enqueue(0) < 0) {
		if (job)
			discard(job);
		return -1;
	}
	return 0;
}

int submit_owned(struct job *job)
{
	return submit(job, free);
}

int submit_and_tell(struct job *job)
{
	if (submit(job, NULL) < 0)
		return job->id;
	return 0;
}
