#include <stdlib.h>
#include <uv.h>

struct reply { int size; };

static uv_pipe_t pipe_to_daemon;

static void reply_free(struct reply *reply)
{
	if (reply->size)
		free(reply);
}

static void pipe_close(void)
{
	uv_close((uv_handle_t *)&pipe_to_daemon, NULL);
}

void client_shutdown(void)
{
	pipe_close();
	reply_free(pipe_to_daemon.data);
}
