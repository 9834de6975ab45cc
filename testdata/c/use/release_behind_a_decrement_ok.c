#include <stdlib.h>

struct shared { int references; int value; };

int value_after_put(struct shared *s)
{
	if (__atomic_sub_fetch(&s->references, 1, __ATOMIC_SEQ_CST) == 0)
		free(s);
	return s->value; // held back by c-last-reference
}
