#include <stdlib.h>

struct entry {
	struct entry *next, *prev;
	int line;
};

struct entry *load_entries(void);

void drop_line(struct entry *fresh, int line)
{
	struct entry *head = load_entries(), *entry = head;

	if (entry->line == line) {
		if (entry->prev)
			entry->prev->next = entry->next;
		else
			head = entry->next;
		free(entry);
	}
	if (head)
		head->prev = fresh;
}
