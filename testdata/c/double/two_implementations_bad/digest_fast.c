#include <stdlib.h>

void digest_free(int *digest)
{
	free(digest);
}
