#include <stdlib.h>

struct slot {
	int key;
};

int wanted(int index);

void hand_over(char *text, struct slot *slots, int count)
{
	struct slot *found = NULL;

	for (int i = 0; i < count; i++) {
		if (wanted(i)) {
			free(text);
			found = &slots[i];
			break;
		}
	}
	if (!found)
		free(text);
}
