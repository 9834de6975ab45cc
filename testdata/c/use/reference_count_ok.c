#include <stdlib.h>

struct blob { int references, size; };

static void put(struct blob *b)
{
	if (--b->references == 0)
		free(b);
}

static int size_of_shared(struct blob *b)
{
	b->references++;
	put(b);
	return b->size;
}

int main(void)
{
	struct blob *b = calloc(1, sizeof(*b));
	b->references = 2;
	put(b);
	int size = b->size;
	size += size_of_shared(b);
	put(b);
	return size;
}
