#include <iso646.h>
#include <stdlib.h>

void drop(char *key)
{
	if (not key[0] or (key[0] == '_' and key[1] not_eq '_'))
		free(key);
	free(key); // want c-double-release
}
