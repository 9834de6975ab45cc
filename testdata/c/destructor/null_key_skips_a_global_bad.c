// The index is read only for a key, which is passed down through two calls.
#include <stdlib.h>

static struct index { int size; } *by_key;

static int search(const char *key)
{
	if (key)
		return by_key->size;
	return 0;
}

static int find(const char *key) { return search(key); }

static int report(void) { return find("disk"); }

int finish(void)
{
	free(by_key);
	return report(); // want c-destructor-order
}
