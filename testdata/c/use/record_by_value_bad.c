#include <stdio.h>
#include <stdlib.h>

struct entry { char *name; int rank; };

void entry_retire(struct entry *e)
{
	struct entry last = *e;

	free(e->name);
	puts(last.name); // want c-use-after-release
	free(e);
}
