#include <stdlib.h>

struct owner { int users; };
struct lease { struct owner *owner; };

struct lease *lease_find(int id);

static void owner_put(struct owner *owner)
{
	owner->users--;
}

static void lease_release(struct lease *lease)
{
	owner_put(lease->owner);
	free(lease);
}

int confirm(int id)
{
	struct lease *lease = lease_find(id);
	struct owner *owner;

	if (!lease)
		return -1;
	owner = lease->owner = calloc(1, sizeof *owner);
	if (!owner) {
		lease_release(lease); // want c-close-after-failed-init
		return -1;
	}
	return 0;
}
