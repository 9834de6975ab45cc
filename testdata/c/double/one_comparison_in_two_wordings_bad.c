#include <stdlib.h>
#include <string.h>

void skip(void);

void prune(const char *kind, char *text, int count)
{
	if (strcmp(kind, "note") != 0)
		free(text);
	for (int i = 0; i < count; i++)
		skip();
	if (!strcmp(kind, "hint"))
		free(text); // want c-double-release
}
