#include <stdlib.h>
#include <string.h>

int count_busy(int *(*next)(void))
{
	int *slots[8];
	memset(slots, 0, sizeof(slots));
	slots[0] = next();
	return slots[1] != NULL;
}
