// The fill loop sets the first `count` slots, and the drain loop frees the same number.
#include <stdlib.h>

static void fill(char **slots, int count)
{
	for (int i = 0; i < count; i++)
		if (!(slots[i] = malloc(8)))
			abort();
}

static void drain(char **slots, int count)
{
	while (count-- > 0)
		free(slots[count]);
}

int run(void)
{
	for (int round = 0; round < 3; round++) {
		char *slots[30];
		int count = 10 * (1 + round % 3);
		char *note;

		fill(slots, count);
		note = malloc(8);
		if (!note) {
			drain(slots, count);
			return 1;
		}
		free(note);
		drain(slots, count);
	}
	return 0;
}
