#include <stdlib.h>
#include "key.h"

int one_generate(struct key *key)
{
	key->point = malloc(32);
	if (ask_card() < 0) {
		free(key->point); // held back by c-cleanup-elsewhere
		return -1;
	}
	return 0;
}
