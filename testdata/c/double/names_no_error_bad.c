// NO_ERROR, from an absent header, is zero: the callee frees the frame when it returns that, and the caller frees it too.
#include <stdlib.h>
#include <platform/status.h>

struct frame { size_t length; };

static int frame_send(struct frame *f, size_t *sent)
{
	if (f->length > 1500)
		return -1;
	*sent += f->length;
	free(f);
	return NO_ERROR;
}

int frame_flush(struct frame *f, size_t *sent)
{
	int rc = frame_send(f, sent);

	if (rc == 0)
		free(f); // want c-double-release
	return rc;
}
