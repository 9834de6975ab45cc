// A logging macro of an absent header is given the upload between two frees of its chunk.
#include <stdlib.h>
#include <applog.h>

struct upload { char *chunk; int attempts; };

static void upload_free(struct upload *u)
{
	free(u->chunk);
	free(u);
}

int upload_retry(struct upload *u)
{
	if (++u->attempts > 3) {
		free(u->chunk);
		LOG_WARN(u, "giving up after %d attempts", u->attempts);
		upload_free(u); // want c-double-release
		return -1;
	}
	return 0;
}
