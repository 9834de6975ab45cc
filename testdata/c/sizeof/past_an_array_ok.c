#include <string.h>

struct settings { char hostname[256]; };

int is_known(const struct settings *s)
{
	char shown[32];

	strncpy(shown, s->hostname, sizeof(shown) - 1);
	memset(shown + 8, 0, sizeof(shown) - 8);
	return strncmp(shown, s->hostname, sizeof(s->hostname));
}
