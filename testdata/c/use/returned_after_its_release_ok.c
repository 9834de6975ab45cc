#include <stdlib.h>

struct entry {
	int key;
};

static struct entry *entry_new(int key)
{
	struct entry *entry = malloc(sizeof(*entry));

	if (!entry)
		return NULL;
	entry->key = key;
	if (key < 0) {
		free(entry);
		entry = NULL;
	}
	return entry;
}

/* The result says only whether there was one. */
static _Bool entry_drop(struct entry *entry)
{
	free(entry);
	return entry;
}

int main(int argc, char **argv)
{
	struct entry *entry = entry_new(-argc);

	if (entry)
		entry->key++;
	return entry_drop(entry);
}
