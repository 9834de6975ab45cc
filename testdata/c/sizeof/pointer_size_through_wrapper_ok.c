#include <stdlib.h>

struct session { long id, started, ended; };
struct connection { struct session *session, **all; };

static void *zeroed(const char *tag, size_t bytes) { return tag ? calloc(1, bytes) : NULL; }
#define NEW(bytes) zeroed(__func__, bytes)

int main(void)
{
	struct connection c;
	c.session = NEW(sizeof(*c.session));
	c.all = NEW(3 * sizeof(c.session));
	c.session->ended = 1;
	free(c.all);
	free(c.session);
	return 0;
}
