#include <stdio.h>

int prints(char *room)
{
	char *text = NULL;

	return snprintf(text, sizeof(text), "%d", 1);
}
