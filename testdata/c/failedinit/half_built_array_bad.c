// When one row cannot be made, the destructor frees every row of the array, also those never filled.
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
	s->rows = malloc(count * sizeof(*s->rows));
	if (!s->rows)
		return -1;
	s->count = count;
	for (size_t i = 0; i < count; i++) {
		s->rows[i] = row_copy(texts[i]);
		if (!s->rows[i]) {
			sheet_destroy(s); // want c-close-after-failed-init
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
