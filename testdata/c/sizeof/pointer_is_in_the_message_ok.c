#include <stddef.h>

struct job {
	int id, state, owner;
};

int job_of(char *message, size_t length)
{
	struct job *job;

	if (length != 1 + sizeof(job))
		return -1;
	job = *(struct job **)&message[1];
	return job->id;
}
