/* There is one scheduler, so a task's pointer to a scheduler dangles once that is freed. */
#include <stdlib.h>

struct scheduler { int tasks; };
struct task { struct scheduler *owner; };

struct scheduler *scheduler;
struct task *heartbeat;

static void scheduler_destroy(struct scheduler *s) { free(s); }
static void task_cancel(struct task *t) { t->owner->tasks--; }
static void heartbeat_stop(void) { task_cancel(heartbeat); }

void daemon_stop(void)
{
    scheduler_destroy(scheduler);
    heartbeat_stop(); // want c-release-order "`scheduler`"
}
