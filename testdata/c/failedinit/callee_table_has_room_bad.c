// The table takes one entry only, so the init fails, frees it and leaves it set.
#include <stdlib.h>

struct table { size_t used; const char *names[8]; };
struct shell { struct table *table; };

static int table_add(struct table *t, const char *name)
{
	if (!name)
		return -1;
	if (t->used + 1 >= 2)
		return -2;
	t->names[t->used++] = name;
	return 0;
}

static int shell_init(struct shell *sh)
{
	sh->table = calloc(1, sizeof(*sh->table));
	if (!sh->table)
		return -1;
	if (table_add(sh->table, "cd") || table_add(sh->table, "exit")) {
		free(sh->table);
		return -1;
	}
	return 0;
}

static void shell_destroy(struct shell *sh) { free(sh->table); }

int run(void)
{
	struct shell sh;

	if (shell_init(&sh) < 0) {
		shell_destroy(&sh); // want c-double-release
		return 1;
	}
	shell_destroy(&sh);
	return 0;
}
