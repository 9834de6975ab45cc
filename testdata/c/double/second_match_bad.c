// A list has at most one entry of a kind, so two turns do not both find it.
#include <stdlib.h>

enum { KIND_NAME = 7 };
struct entry { int kind; };

void drop_name(struct entry *entries, int count, char *name)
{
	for (int i = 0; i < count; i++) {
		if (entries[i].kind > KIND_NAME)
			free(name); // want c-double-release
	}
}
