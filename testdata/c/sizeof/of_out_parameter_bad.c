#include <stdlib.h>

struct span { long start, end; };

int span_new(struct span **out)
{
	*out = malloc(sizeof(out)); // want c-sizeof-mismatch
	return *out ? 0 : -1;
}
