#include <stdlib.h>

struct entry {
	long key[4];
};

#ifdef USE_CACHE
#undef USE_CACHE
#endif

struct entry *remember(void)
{
	struct entry *entry = NULL;

#ifdef USE_CACHE
	entry = malloc(sizeof(entry));
#endif
	return entry;
}
