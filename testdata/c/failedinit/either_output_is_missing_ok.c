#include <stdlib.h>

extern int chatty;
int complain(const char *why) { return 1; }
#define REFUSE(why) (chatty ? complain(why) : 1)

char *copy_of(const char *text);

int split(const char *text, char **head, char **tail)
{
	if (!head || !tail)
		return REFUSE("arguments");
	*head = *tail = NULL;
	if (!text)
		return REFUSE("no text");
	*head = copy_of(text);
	*tail = copy_of(text + 1);
	if (!*head || !*tail)
		return REFUSE("no memory");
	return 0;
}

int count(const char *text)
{
	char *head, *tail = NULL;

	if (split(text, &head, &tail)) {
		free(head);
		return -1;
	}
	free(head);
	free(tail);
	return 0;
}
