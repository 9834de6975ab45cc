#include <stdlib.h>

struct shared { int references; int value; };

int value_after_put(struct shared *s)
{
	if (s->value)
		free(s);
	return s->value; // want c-use-after-release
}
