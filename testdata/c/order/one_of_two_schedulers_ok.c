/* Where there are two schedulers, a task may belong to the other. */
#include <stdlib.h>

struct scheduler { int tasks; };
struct task { struct scheduler *owner; };

struct scheduler *scheduler, *spare;
struct task *heartbeat;

static void scheduler_destroy(struct scheduler *s) { free(s); }
static void heartbeat_stop(void) { heartbeat->owner->tasks--; }

void daemon_stop(void)
{
    scheduler_destroy(scheduler);
    heartbeat_stop();
    scheduler_destroy(spare);
}
