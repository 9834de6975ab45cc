#include <stdint.h>
#include <string.h>

struct head {
	uint64_t id, rank;
};

struct record {
	struct head head;
	int stripes;
};

void fetch(void *raw);

void take_head(struct record *out)
{
	int64_t raw[7];

	fetch(&raw);
	memcpy(out, &raw, sizeof(struct head));
}
