#include <stdlib.h>
#include <string.h>

#ifdef COUNT_BRANCHES
#define COUNTED(test) ({ static unsigned long taken[2]; (test) ? (taken[1]++, 1) : (taken[0]++, 0); })
#define if(test) if (COUNTED(!!(test)))
#endif

struct chunk { char *bytes; };
struct parcel { struct chunk *chunks; };

static void parcel_free(struct parcel *parcel)
{
	if (parcel && parcel->chunks)
		free(parcel->chunks[0].bytes);
}

int ship(struct chunk *chunks)
{
	struct parcel parcel;
	int err;

	memset(&parcel, 0, sizeof(parcel));
	err = reserve();
	if (err)
		goto out;
	parcel.chunks = chunks;
	return send_parcel(&parcel);
out:
	parcel_free(&parcel);
	return err;
}
