#include <stdlib.h>
#include "key.h"

int soft_key_init(struct key *key)
{
	key->data = malloc(8);
	if (!key->data)
		return -1;
	if (seed(key->data) < 0) {
		free(key->data); // want c-close-after-failed-init
		return -1;
	}
	return 0;
}
