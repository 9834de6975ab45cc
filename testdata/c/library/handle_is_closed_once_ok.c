#include <stdlib.h>
#include <uv.h>

struct client { int id; uv_tcp_t tcp; };

void drop(uv_loop_t *loop, struct client *c)
{
	uv_close((uv_handle_t *)&c->tcp, NULL);
	if (!uv_is_closing((uv_handle_t *)&c->tcp))
		uv_close((uv_handle_t *)&c->tcp, NULL);
	uv_run(loop, UV_RUN_DEFAULT);
	free(c);
}
