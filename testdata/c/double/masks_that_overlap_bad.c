#include <stdlib.h>

enum { OWNS = 1, LENT = 2 };

void finish(char *text, int mode)
{
	if (mode & OWNS)
		free(text);
	if (!(mode & LENT))
		free(text); // want c-double-release
}
