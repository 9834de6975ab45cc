#include <string.h>
#include <vendor.h>

struct sized_key { short size; vendor_key key; };
struct policy { int kind; vendor_key key; int flags; };

void clear(struct policy *policy)
{
	memset(&policy->key, 0, sizeof(struct sized_key)); // want c-sizeof-mismatch "`struct sized_key`"
}
