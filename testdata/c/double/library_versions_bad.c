#include <stdlib.h>

int paint(char *profile)
{
#ifdef HAVE_LIBPAINT2
	free(profile);
#endif
#ifdef HAVE_LIBBRUSH1
	free(profile); // want c-double-release
#endif
	return 0;
}
