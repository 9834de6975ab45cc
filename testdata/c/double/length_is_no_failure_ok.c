#include <stdlib.h>

long compress(char *into);

long pack(char *out, char **packed)
{
	long ret = compress(out) + 8;

	*packed = out;
	if (ret < 0)
		free(out);
	free(*packed);
	return ret;
}
