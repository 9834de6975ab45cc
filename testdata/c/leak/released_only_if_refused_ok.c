#include <stdlib.h>

struct index;
int index_take(struct index *index, char *key);
int next_field(void);

int note(struct index *index, int *count)
{
	char *key = malloc(16);

	if (!key)
		return 0;
	if (index_take(index, key) != 0) {
		free(key);
		return 0;
	}
	++*count;
	return 1; // held back by c-maybe-kept
}
