#include <stdlib.h>

struct scheduler { int tasks; };
static struct scheduler *scheduler;

static void cancel_tasks(void) { scheduler->tasks = 0; }
static void agent_stop(void) { cancel_tasks(); }

static void shut_down(void)
{
	free(scheduler);
	scheduler = NULL;
	agent_stop(); // want c-destructor-order "calls `agent_stop`"
}

int main(void)
{
	scheduler = malloc(sizeof(*scheduler));
	shut_down();
	return 0;
}
