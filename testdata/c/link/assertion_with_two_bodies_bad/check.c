#include <stdlib.h>

void report(const char *format, ...);

#define EXPECT(holds) do { if (!(holds)) report("%s", #holds); } while (0)

int adopt(char *text);

void check(char *text)
{
	int taken = adopt(text);

	if (taken)
		free(text);
	report("%d", taken);
	free(text); // want c-double-release
}
