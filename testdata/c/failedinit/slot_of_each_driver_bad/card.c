#include <stdlib.h>
#include "key.h"

void card_key_destroy(struct key *key)
{
	if (key->data)
		free(key->data);
}
