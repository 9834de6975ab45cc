#include <stdlib.h>

struct desk { int gone, waiting; char *name; };
struct task { struct desk *desk; };

void desk_wake(struct desk *desk);

static void desk_delete(struct desk *desk)
{
	free(desk->name);
	free(desk);
}

static int desk_waiting(struct desk *desk)
{
	return desk ? desk->waiting : 0;
}

int task_finish(struct task *task)
{
	struct desk *desk = task->desk;

	if (desk->gone) {
		desk_delete(desk);
		desk = NULL;
	}
	return desk_waiting(desk);
}
