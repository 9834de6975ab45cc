#include <libintl.h>
#include <stdlib.h>

void complain(const char *format, ...);

void finish(char *device)
{
	free(device);
	complain(dgettext("tool", "%s: failed"), device); // want c-use-after-release
}
