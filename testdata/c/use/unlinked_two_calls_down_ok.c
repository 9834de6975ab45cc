#include <stdlib.h>

struct job { struct queue *queue; struct job *next, *prev; int done; };
struct queue { struct job *jobs; int size; };

void job_report(struct job *job);

static void job_destroy(struct job *job)
{
	if (job == job->queue->jobs)
		job->queue->jobs = job->next;
	else
		job->prev->next = job->next;
	free(job);
}

static int job_step(struct job *job)
{
	if (!job->done)
		return 1;
	job_report(job);
	job_destroy(job);
	return 0;
}

int queue_poll(struct queue *queue)
{
	if (queue->jobs && job_step(queue->jobs))
		return 0;
	return queue->jobs ? queue->jobs->done : 0;
}
