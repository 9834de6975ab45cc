// A freed pointer reaches the caller through a parameter, as it would through the result.
#include <stdlib.h>

int page_check(const char *page);

int page_fetch(char **out)
{
	char *page = calloc(1, 64);

	if (!page)
		return -1;
	if (page_check(page) < 0) {
		free(page);
	}
	*out = page; // want c-use-after-release
	return 0;
}
