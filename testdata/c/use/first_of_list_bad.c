#include <stdlib.h>
#include <sys/queue.h>

struct codec { int id; SLIST_ENTRY(codec) link; };
struct registry { SLIST_HEAD(, codec) codecs; };

int registry_fill(struct registry *r)
{
	struct codec *plain = calloc(1, sizeof(*plain)), *packed;

	if (!plain)
		return -1;
	SLIST_INSERT_HEAD(&r->codecs, plain, link);
	packed = calloc(1, sizeof(*packed));
	if (!packed) {
		free(plain);
		return -1; // want c-use-after-release
	}
	SLIST_INSERT_HEAD(&r->codecs, packed, link);
	return 0;
}

struct ring { unsigned *slot_head, *marks; };

int ring_fill(struct ring *r, int size)
{
	r->slot_head = calloc(size, sizeof(*r->slot_head));
	r->marks = calloc(size, sizeof(*r->marks));
	if (!r->marks) {
		free(r->slot_head);
		return -1;
	}
	return 0;
}

int ring_map(struct ring *r, int size)
{
	unsigned *slots = calloc(size, sizeof(*slots));

	r->slot_head = slots;
	if (!(r->marks = calloc(size, sizeof(*r->marks)))) {
		free(slots);
		return -1;
	}
	return 0;
}
