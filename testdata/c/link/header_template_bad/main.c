#include <stdlib.h>
#include "config.h"
#include <kit.h>

int finish(char *name)
{
	kit_drop(name);
#ifdef HAVE_TWO_STEPS
	kit_drop(name); // want c-double-release
#endif
	return KIT_VERSION;
}
