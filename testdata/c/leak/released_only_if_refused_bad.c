#include <stdlib.h>

struct index;
int index_take(struct index *index, char *key);
int next_field(void);

int note(struct index *index, int *count)
{
	char *key = malloc(16);

	if (!key)
		return 0;
	if (next_field() != 0) {
		free(key);
		return 0;
	}
	++*count;
	return 1; // want c-leak
}
