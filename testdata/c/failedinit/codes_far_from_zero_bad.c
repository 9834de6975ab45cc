#include <stdlib.h>

enum { INCOMPLETE = -501, MALFORMED = -502 };

int scan(const char *text);

static int pack(const char *text, char **packed)
{
	int found = scan(text);

	if (found == 1)
		return INCOMPLETE;
	if (found == 2)
		return -1;
	if (found == 3)
		return MALFORMED;
	*packed = malloc(1);
	return 0;
}

int consume(const char *text)
{
	char *packed;
	int status = pack(text, &packed);

	if (status < 0) {
		free(packed); // want c-close-after-failed-init
		return -1;
	}
	free(packed);
	return 0;
}
