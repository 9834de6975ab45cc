#include <stdlib.h>
#include "key.h"

void two_generate(struct key *key)
{
	if (key->point)
		free(key->point);
	key->point = NULL;
}
