#include <stdlib.h>

int safe_strcmp(const char *, const char *);

void handle(const char *kind, const char *other, char *token)
{
	if (safe_strcmp("refresh", kind) == 0)
		free(token);
	if (safe_strcmp("access", other) == 0)
		free(token); // want c-double-release
}
