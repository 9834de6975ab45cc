#include <string.h>

struct entry { long id, flags; };

static struct entry pool[4];
static struct entry *take(void) { return &pool[0]; }

static int make(struct entry **out)
{
	*out = take();
	if (!*out)
		return -1;
	memset(out, 0, sizeof(*out)); // want c-sizeof-mismatch "clears the pointer"
	(*out)->id = 7;
	return 0;
}

static void reset(struct entry **out) { memset(out, 0, sizeof(*out)); }

int main(void)
{
	struct entry *e;
	reset(&e);
	return make(&e);
}
