#include <stdlib.h>

struct conf { int flags; };
struct filter { struct conf *conf; };

int attach(struct filter *f, char *name)
{
	struct conf *conf = NULL;

	if (f) {
		conf = f->conf;
		conf->flags = 0;
		free(name);
	}
	if (!conf)
		free(name);
	return 0;
}
