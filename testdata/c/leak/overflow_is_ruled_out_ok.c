#include <limits.h>
#include <stdlib.h>

struct job { char *name; };
size_t measure(void);

void pack(struct job *job, int kinds)
{
	char *block = calloc(1, 64);
	size_t size = measure();

	if (!block)
		return;
	if (size > ULONG_MAX - 8)
		return; // held back by c-defensive-test
	if (!job->name)
		return; // held back by c-defensive-test
	if (!kinds)
		return; // held back by c-defensive-test
	free(block);
}
