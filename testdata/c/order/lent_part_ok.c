#include <stdlib.h>

struct arena { void *spare; };
struct session { struct arena *arena; void *block; };
struct server { struct arena *arena; struct session *admin; };

struct session *session_new(struct arena *arena)
{
	struct session *s = calloc(1, sizeof(*s));

	if (s)
		s->arena = arena;
	return s;
}

static void session_free(struct session *s)
{
	s->arena->spare = s->block;
	free(s);
}

void server_free(struct server *server)
{
	session_free(server->admin);
	free(server->arena);
	free(server);
}
