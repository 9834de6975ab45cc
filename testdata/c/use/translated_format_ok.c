#include <libintl.h>
#include <stdlib.h>

void complain(const char *format, ...);

void finish(char *device)
{
	complain(dgettext("tool", "%s: failed"), device);
	free(device);
}
