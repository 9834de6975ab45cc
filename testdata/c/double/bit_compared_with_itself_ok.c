#include <stdlib.h>

enum { KEEP = 4 };

void finish(char *text, int mode)
{
	if ((mode & KEEP) != KEEP)
		free(text);
	if (mode & KEEP)
		free(text);
}
