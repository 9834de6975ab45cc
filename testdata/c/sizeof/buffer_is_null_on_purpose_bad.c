#include <stdio.h>

int prints(char *room)
{
	char *text = room;

	return snprintf(text, sizeof(text), "%d", 1); // want c-sizeof-mismatch
}
