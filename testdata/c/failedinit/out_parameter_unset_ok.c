// The result starts as null and is freed only when getaddrinfo has set it.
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
	t->addresses = NULL;
	if (getaddrinfo(host, NULL, &hints, &t->addresses) != 0) {
		target_free(t);
		return NULL;
	}
	return t;
}

int run(void)
{
	return target_new("not an address") != NULL;
}
