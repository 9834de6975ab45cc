#include <stdlib.h>
#include <string.h>

struct process { char name[32]; int rank; };

void *copy_ranks(const void *from, size_t count)
{
	void *to = malloc(count * sizeof(int));

	if (!to)
		return NULL;
	memcpy(to, from, count * sizeof(struct process)); // want c-sizeof-mismatch "36 bytes for each element"
	return to;
}

void *either(const void *from, int whole)
{
	void *to;

	if (whole)
		to = malloc(sizeof(struct process));
	else
		to = malloc(sizeof(int));
	if (to && whole)
		memcpy(to, from, sizeof(struct process));
	return to;
}
