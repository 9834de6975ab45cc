#include <stdlib.h>

struct entry { struct entry *next; char *name; };

static int enlist(struct entry **list, char *name)
{
	struct entry *entry = malloc(sizeof(*entry));

	if (!entry)
		return -1;
	entry->next = *list;
	entry->name = name;
	*list = entry;
	return 0;
}

int add(struct entry **list, int limit)
{
	char *name = calloc(1, 8);

	if (!name)
		return -1;
	if (enlist(list, name) < 0) {
		free(name);
		return -1;
	}
	if (limit < 0)
		return -1;
	return 0;
}
