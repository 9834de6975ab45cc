#include <stdlib.h>

int expect(int holds, const char *text);
int is_ready(void);

char *scratch_new(void)
{
	char *scratch = malloc(16);

	if (!expect(scratch != NULL, "no scratch"))
		return NULL;
	return scratch;
}
