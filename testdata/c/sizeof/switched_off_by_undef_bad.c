#include <stdlib.h>

struct entry {
	long key[4];
};


struct entry *remember(void)
{
	struct entry *entry = NULL;

#ifdef USE_CACHE
	entry = malloc(sizeof(entry)); // want c-sizeof-mismatch
#endif
	return entry;
}
