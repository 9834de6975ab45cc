#include <stdlib.h>
#include <string.h>

struct entry { long id, flags; };

static int make(struct entry **out)
{
	*out = malloc(sizeof(**out));
	if (!*out)
		return -1;
	memset(*out, 0, sizeof(**out));
	return 0;
}

int main(int argc, char **argv)
{
	struct entry *e;
	if (make(&e))
		return 1;
	return (int)e->flags;
}
