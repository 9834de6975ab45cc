#include <stdlib.h>

struct cursor {
	int at;
};

void *grab(size_t size);

static struct cursor *cursor_new(void)
{
	struct cursor *cursor = grab(sizeof *cursor);

	cursor->at = 0;
	return cursor;
}

int load(void)
{
	struct cursor *cursor = cursor_new();
	char *text;

	if (!cursor)
		goto out;
	text = malloc(8);
out:
	free(text);
	return 0;
}
