#include <stdlib.h>
#include <string.h>

static const struct unit { const char *name; } units[8] = { { "m" }, { "s" } };

int check(char *note, const char *word)
{
	const struct unit *unit = NULL;

	free(note);
	for (size_t i = 0; i < 8; i++) {
		if (!strcmp(units[i].name, word))
			unit = &units[i];
	}
	if (!unit)
		free(note); // want c-double-release
	return unit != NULL;
}
