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
	if (size > 64)
		return; // want c-leak
	if (!*job->name)
		return; // want c-leak
	if (kinds > 3)
		return; // want c-leak
	free(block);
}
