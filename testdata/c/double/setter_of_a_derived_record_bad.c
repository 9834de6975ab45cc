#include <stdlib.h>

struct message { int kind; };
struct private_message { struct message public; char *id; };

void encode(struct message *m);

static void renew(struct message *m)
{
	struct private_message *self = (struct private_message *)m;

	free(self->id);
}

void send_once(struct private_message *m)
{
	renew(&m->public);
	free(m->id); // want c-double-release
}
