// The row array starts zeroed, so the destructor can free all of it after a failure.
#include <stdlib.h>
#include <string.h>

struct sheet { char **rows; size_t count; };

static char *row_copy(const char *text)
{
	return *text ? strdup(text) : NULL;
}

static void sheet_destroy(struct sheet *s)
{
	for (size_t i = 0; i < s->count; i++)
		free(s->rows[i]);
	free(s->rows);
}

int sheet_init(struct sheet *s, const char **texts, size_t count)
{
	s->rows = calloc(count, sizeof(*s->rows));
	if (!s->rows)
		return -1;
	s->count = count;
	for (size_t i = 0; i < count; i++) {
		s->rows[i] = row_copy(texts[i]);
		if (!s->rows[i]) {
			sheet_destroy(s);
			return -1;
		}
	}
	return 0;
}

int run(void)
{
	const char *texts[] = { "a", "", "c" };
	struct sheet s;

	return sheet_init(&s, texts, 3) == 0;
}
