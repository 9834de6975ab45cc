#include <stdlib.h>

struct peer { int state; };
struct link { struct peer *peer; };

int state;

static void level5(struct link *link) { state = link->peer->state; }
static void level4(struct link *link) { level5(link); }
static void level3(struct link *link) { level4(link); }
static void level2(struct link *link) { level3(link); }

void hang_up(struct link *link)
{
	free(link->peer);
	level2(link); // held back by c-distant-use
}
