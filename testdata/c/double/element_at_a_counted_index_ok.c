#include <stdlib.h>
#include <string.h>

static const struct unit { const char *name; } units[8] = { { "m" }, { "s" } };

int check(char *note, const char *word)
{
	const struct unit *unit = NULL;

	free(note);
	for (size_t i = 0; i < 8; i++) {
		unit = &units[i];
		if (!strcmp(unit->name, word))
			break;
	}
	if (!unit)
		free(note);
	return unit != NULL;
}
