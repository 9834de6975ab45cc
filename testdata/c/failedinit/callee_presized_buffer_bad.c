// Too little is reserved, so an append can fail, and the line is then freed on both sides.
#include <stdlib.h>
#include <string.h>

struct text { char *bytes; size_t used, room; };

static int text_reserve(struct text *t, size_t room)
{
	char *grown;

	if (room <= t->room)
		return 0;
	if (!(grown = realloc(t->bytes, room)))
		return -1;
	t->bytes = grown;
	t->room = room;
	return 0;
}

static int text_append(struct text *t, const char *more, size_t length)
{
	if (text_reserve(t, t->used + length + 1) < 0)
		return -1;
	memcpy(t->bytes + t->used, more, length + 1);
	t->used += length;
	return 0;
}

static int quote(char **line)
{
	struct text t = { NULL, 0, 0 };
	size_t length = strlen(*line);
	int rc;

	if (text_reserve(&t, 3) < 0)
		return -1;
	rc = text_append(&t, "> ", 2);
	if (rc == 0)
		rc = text_append(&t, *line, length);
	free(*line);
	if (rc < 0) {
		free(t.bytes);
		return -1;
	}
	*line = t.bytes;
	return 0;
}

int run(int argc, char **argv)
{
	char *line = strdup(argv[argc - 1]);

	if (line && quote(&line) < 0) {
		free(line); // want c-close-after-failed-init
		return 1;
	}
	free(line);
	return 0;
}
