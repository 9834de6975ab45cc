// The default build closes the stream and then writes to it.
#include <stdio.h>

#ifndef WITH_TABLES
#define WITH_TABLES 1
#endif

int run(void)
{
	FILE *out = fopen("/dev/null", "w");

	if (!out)
		return 1;
#if !WITH_TABLES
	fputs("first\n", out);
#else
	fclose(out);
#endif
#ifdef WITH_TABLES
	fputs("second\n", out); // want c-use-after-release
	fclose(out);
#endif
	return 0;
}
