// The failure comes before the fill, so the drain frees slots that were never set.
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

		note = malloc(8);
		if (!note) {
			drain(slots, count); // want c-close-after-failed-init
			return 1;
		}
		free(note);
		fill(slots, count);
		drain(slots, count);
	}
	return 0;
}
