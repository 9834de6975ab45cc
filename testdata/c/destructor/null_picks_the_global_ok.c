// The shared pool is read only where no other is given, two calls down.
#include <stdlib.h>

static struct pool { int size; } *shared, spare;

static int shared_size(void) { return shared->size; }

static int size_of(const struct pool *own)
{
	if (!own)
		return shared_size();
	return own->size;
}

static int report(void) { return size_of(&spare); }

int finish(void)
{
	free(shared);
	return report();
}
