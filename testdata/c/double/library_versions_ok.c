#include <stdlib.h>

int paint(char *profile)
{
#ifdef HAVE_LIBPAINT2
	free(profile);
#endif
#ifdef HAVE_LIBPAINT1
	free(profile);
#endif
	return 0;
}
