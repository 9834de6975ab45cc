#include <stdio.h>
#include <stdlib.h>

struct entry { char *name; int rank; };

void entry_retire(struct entry *e)
{
	struct entry last = *e;

	puts(last.name);
	free(e->name);
	free(e);
}
