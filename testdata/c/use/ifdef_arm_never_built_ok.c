// The file itself turns WITH_TABLES on, so the arm that closes early is never built with the one that writes.
#include <stdio.h>

#ifndef WITH_TABLES
#define WITH_TABLES 1
#endif

int run(void)
{
	FILE *out = fopen("/dev/null", "w");

	if (!out)
		return 1;
#if WITH_TABLES
	fputs("first\n", out);
#else
	fclose(out);
#endif
#ifdef WITH_TABLES
	fputs("second\n", out); // held back by c-overridden-default
	fclose(out);
#endif
	return 0;
}
