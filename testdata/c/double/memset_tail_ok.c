// The reset zeroes everything from `name` to the end of the structure, so the second free sees null.
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

struct peer { int id; char *name; char *address; };

static void peer_reset(struct peer *p)
{
	free(p->name);
	free(p->address);
	memset((char *)p + offsetof(struct peer, name), 0, sizeof(*p) - offsetof(struct peer, name));
}

int run(void)
{
	struct peer p = { 1, strdup("a"), strdup("b") };

	peer_reset(&p);
	peer_reset(&p);
	return 0;
}
