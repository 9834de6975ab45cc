// The reset zeroes only from `address` on, so `name` is freed twice.
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

struct peer { int id; char *name; char *address; };

static void peer_reset(struct peer *p)
{
	free(p->name);
	free(p->address);
	memset((char *)p + offsetof(struct peer, address), 0, sizeof(*p) - offsetof(struct peer, address));
}

int run(void)
{
	struct peer p = { 1, strdup("a"), strdup("b") };

	peer_reset(&p);
	peer_reset(&p); // want c-double-release
	return 0;
}
