#include <stdbool.h>
#include <stdlib.h>

void finish(char *text, bool late)
{
	if (late == true)
		free(text);
	if (late)
		free(text); // want c-double-release
}
