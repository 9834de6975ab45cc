#include <stdlib.h>

struct list { int owns; void *first; };
struct job { char *name; };

static void job_free(struct job *job)
{
	free(job->name);
	free(job);
}

static void list_free(struct list *l)
{
	free(l->first);
	free(l);
}

void stop(struct list *jobs)
{
	job_free(jobs->first);
	list_free(jobs); // want c-double-release
}
