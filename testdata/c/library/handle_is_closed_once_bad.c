#include <stdlib.h>
#include <uv.h>

struct client { int id; uv_tcp_t tcp; };

void drop(uv_loop_t *loop, struct client *c)
{
	uv_close((uv_handle_t *)&c->tcp, NULL);
	free(c); // want c-release-order
}
