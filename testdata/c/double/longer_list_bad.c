#include <stdlib.h>

struct word { struct word *next; };

static void words_free(struct word *word)
{
	while (word) {
		struct word *next = word->next;

		free(word);
		word = next;
	}
}

int main(void)
{
	struct word *first = calloc(1, sizeof(*first));

	if (!first)
		return 1;
	first->next = calloc(1, sizeof(*first));
	if (!first->next)
		abort();
	words_free(first);
	words_free(first); // want c-double-release
	return 0;
}
