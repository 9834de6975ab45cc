#include <stdlib.h>

struct span { long start, end; };

int span_new(struct span **out)
{
	*out = malloc(sizeof(**out));
	return *out ? 0 : -1;
}
