#include <stdlib.h>

void digest_free(int *digest)
{
	if (digest && *digest >= 0)
		free(digest);
}
