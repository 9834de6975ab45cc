#include <stdlib.h>
#include "key.h"

void key_destroy(struct key *key)
{
	if (key->point)
		free(key->point);
	key->point = NULL;
}
