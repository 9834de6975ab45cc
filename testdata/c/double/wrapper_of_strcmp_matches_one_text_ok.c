#include <stdlib.h>

int safe_strcmp(const char *, const char *);

void handle(const char *kind, char *token)
{
	if (safe_strcmp("refresh", kind) == 0)
		free(token);
	if (safe_strcmp("access", kind) == 0)
		free(token);
}
