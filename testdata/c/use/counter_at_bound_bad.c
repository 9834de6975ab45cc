// A loop that runs out has stopped at its bound, and not beyond.
#include <stdlib.h>

int slot_take(int index);

int claim(char *key)
{
	int i;

	for (i = 0; i < 8; i++)
		if (slot_take(i))
			goto taken;
	free(key);
taken:
	if (i == 7)
		return -1;
	return key[0]; // want c-use-after-release
}
