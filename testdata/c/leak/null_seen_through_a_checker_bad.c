#include <stdlib.h>

int expect(int holds, const char *text);
int is_ready(void);

char *scratch_new(void)
{
	char *scratch = malloc(16);

	if (!expect(is_ready(), "no scratch"))
		return NULL; // want c-leak
	return scratch;
}
