#include <vendor.h>

struct uuid { unsigned char bytes[16]; };

int is_unset(const struct uuid *uuid)
{
	trace("%p takes %zu bytes", uuid, sizeof(uuid));
	return all_zero(uuid, sizeof(uuid)); // want c-sizeof-mismatch "size of a pointer"
}
