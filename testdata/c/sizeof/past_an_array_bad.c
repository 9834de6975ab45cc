#include <string.h>

struct settings { char hostname[256]; };

int is_known(const struct settings *s)
{
	char shown[32];

	strncpy(shown, s->hostname, sizeof(s->hostname) - 1); // want c-sizeof-mismatch "255 bytes"
	memset(shown + 8, 0, sizeof(shown)); // want c-sizeof-mismatch "24 bytes"
	return strncmp(shown, s->hostname, sizeof(s->hostname));
}
