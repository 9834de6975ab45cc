// Each reader held a reference, and the caller has its own.
#include <stdlib.h>

struct topic { int count, readers; };
int atomic_dec_and_test(int *);

int drop_readers(struct topic *topic, int readers)
{
	while (readers-- > 0) {
		if (atomic_dec_and_test(&topic->count))
			free(topic);
	}
	return topic->readers;
}
