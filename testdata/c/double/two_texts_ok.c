#include <stdlib.h>
#include <string.h>

void finish(const char *mode, char *report)
{
	if (strcmp(mode, "quiet") == 0)
		free(report);
	if (strcmp(mode, "brief") == 0)
		free(report);
}
