#include <stdlib.h>

struct job {
	int number;
};

void trace_exit(const char *function);
void forget(int number);

static void unlist(struct job *job)
{
	forget(job->number);
	trace_exit(__func__);
}

void cancel(struct job *job)
{
	free(job);
	unlist(job); // want c-use-after-release
}
