#include <stdlib.h>

static struct { int stopped; long *ticks; } clock_state;

static void count_last_tick(void)
{
	if (!__atomic_load_n(&clock_state.stopped, __ATOMIC_ACQUIRE))
		++*clock_state.ticks;
}

void clock_abandon(void)
{
	__atomic_store_n(&clock_state.stopped, 1, __ATOMIC_RELEASE);
	free(clock_state.ticks);
	count_last_tick();
}
