#include <stdlib.h>
#include "alloc-util.h"

int has_room(size_t size)
{
	_cleanup_free_ char *block = malloc(size);
	_cleanup_strv_free_ char **words = NULL;

	free(block);
	return 1; // want c-double-release
}
