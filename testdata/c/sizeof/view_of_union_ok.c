// A record that is one member of a union may be a view of bytes that fill all of it.
#include <string.h>

struct brief { int buttons; };
struct device { union { char bytes[64]; struct brief brief; } last; };

void remember(struct device *device, const struct brief *packet)
{
	memcpy(&device->last, packet, sizeof(device->last));
}
