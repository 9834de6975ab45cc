#include <stdlib.h>

struct conf { int flags; };
struct filter { struct conf *conf; };

int attach(struct filter *f, char *name)
{
	struct conf *conf = NULL;

	if (f) {
		conf = f->conf;
		free(name);
	}
	if (!conf)
		free(name); // want c-double-release
	return 0;
}
