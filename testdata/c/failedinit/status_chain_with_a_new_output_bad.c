#include <stdlib.h>

struct key { char *secret; };

int reserve(void **out, size_t size)
{
	int status = 0;

	if (size > 4096)
		status = 3;
	if (status == 0) {
		*out = malloc(size);
		if (*out == NULL || rand() == 0)
			status = 7;
	}
	return status;
}

int key_new(struct key **key)
{
	int status = 0;

	if (status == 0)
		status = reserve((void **)key, sizeof **key);
	if (status == 0)
		(*key)->secret = NULL;
	return status;
}

void key_delete(struct key *key)
{
	if (key != NULL)
		free(key->secret);
}

int load(struct key **slot)
{
	int status = key_new(slot);

	if (status == 0)
		status = rand();
	key_delete(*slot); // want c-close-after-failed-init
	return status;
}
