#include <stdlib.h>
#include <string.h>

struct entry { char *value; };
struct word { struct word *next; };

static struct word *words;

void log_entry(struct entry *entry);

int add_word(struct entry *entry)
{
	struct word *word = malloc(sizeof(*word));
	if (!word)
		return -1;
	log_entry(entry);
	if (strcmp(entry->value, "all"))
		return -2; // want c-leak
	word->next = words;
	words = word;
	return 0;
}
