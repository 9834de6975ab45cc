#include <stdlib.h>

void finish(char *text, int readers, int writers)
{
	if (readers | writers)
		free(text);
	if (!readers && !writers)
		free(text);
}
