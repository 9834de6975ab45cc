#include <stdlib.h>
#include "hash.h"

int hash_init(struct hash *hash)
{
	hash->state = malloc(8);
	if (!hash->state)
		return -1;
	if (seed(hash->state) < 0) {
		free(hash->state);
		return -1;
	}
	return 0;
}

void hash_destroy(struct hash *hash) { pool_give_back(hash); }
