#include <stdlib.h>

#define DROP(p) do { if (p) { free(p); p = NULL; } } while (0)

enum { FRAME_COPIED = 1, FRAME_MADE_HERE = 2 };
struct frame { unsigned flags; char *bytes, *label; };
struct slot { struct frame *frame; };

int frame_destroy(struct frame *frame)
{
	if (frame->flags & FRAME_COPIED)
		DROP(frame->bytes);
	DROP(frame->label);
	DROP(frame);
	return 0;
}

static struct slot *pending;

void relay_shutdown(void)
{
	struct slot *slot = pending;

	frame_destroy(slot->frame);
	DROP(slot->frame); // want c-double-release
	DROP(slot);
}
