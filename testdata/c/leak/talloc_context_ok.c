// What talloc makes goes with its context.
#include <stdlib.h>
#include <talloc.h>

int name_check(const char *name);

int name_add(TALLOC_CTX *context, const char *text)
{
	char *name = talloc_strdup(context, text);

	if (!name)
		return -1;
	if (name_check(name) < 0)
		return -1;
	talloc_free(name);
	return 0;
}
