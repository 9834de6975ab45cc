#include <stdlib.h>

struct job {
	int id;
};

struct job *job_create(void);
void job_destroy(struct job *job);
void job_hold(struct job *job);

int run(void)
{
	struct job *job = job_create();

	job_hold(job);
	job_destroy(job);
	return job->id; // held back by c-named-retain
}
