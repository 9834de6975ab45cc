// getaddrinfo leaves its result unset when it fails, and the cleanup frees it all the same.
#include <netdb.h>
#include <stdlib.h>

struct target { struct addrinfo *addresses; int attempts; };

static void target_free(struct target *t)
{
	if (t->addresses)
		freeaddrinfo(t->addresses);
	free(t);
}

struct target *target_new(const char *host)
{
	struct addrinfo hints = { .ai_flags = AI_NUMERICHOST };
	struct target *t = malloc(sizeof(*t));

	if (!t)
		return NULL;
	t->attempts = 0;
	if (getaddrinfo(host, NULL, &hints, &t->addresses) != 0) {
		target_free(t); // want c-close-after-failed-init
		return NULL;
	}
	return t;
}

int run(void)
{
	return target_new("not an address") != NULL;
}
