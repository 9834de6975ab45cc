// The timer is started again after its loop has been closed.
#include <uv.h>

static void fire_once(uv_timer_t *timer) { uv_close((uv_handle_t *)timer, NULL); }

int wait_twice(void)
{
	uv_timer_t timer;
	uv_loop_t loop;

	if (uv_loop_init(&loop) < 0)
		return -1;
	uv_timer_init(&loop, &timer);
	uv_timer_start(&timer, fire_once, 1, 0);
	uv_run(&loop, UV_RUN_DEFAULT);
	if (uv_loop_close(&loop) != 0)
		return -1;
	return uv_timer_start(&timer, fire_once, 1, 0); // want c-release-order
}
