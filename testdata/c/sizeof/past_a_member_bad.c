#include <stddef.h>
#include <string.h>

struct product { char label[64]; int low, high; char code[12]; };
struct range { int low, high; };
struct message { int length; char data[1]; };

void reset(struct product *p, struct message *m, const struct range *range)
{
	memset(p->code, 0, sizeof(p->label)); // want c-sizeof-mismatch "64 bytes, by `sizeof(p->label)`, but `p->code` has 12 bytes"
	memcpy(&p->low, range, sizeof(*range));
	memset(&p->low, 0, sizeof(*p) - offsetof(struct product, low));
	memcpy(m->data, p, sizeof(*p));
}
