#include <stdlib.h>

int wanted(int index);

void hand_over(char *text, int count)
{
	int i;

	for (i = 0; i < count; i++) {
		if (wanted(i)) {
			free(text);
			break;
		}
	}
	if (i == count)
		free(text);
}
