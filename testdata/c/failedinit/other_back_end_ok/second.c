#include <stdlib.h>
#include "hash.h"

void hash_destroy(struct hash *hash)
{
	if (hash->state)
		free(hash->state);
}
