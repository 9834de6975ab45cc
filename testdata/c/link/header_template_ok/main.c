#include <stdlib.h>
#include "config.h"
#include <kit.h>

int finish(char *name)
{
	kit_drop(name);
#ifdef HAVE_TWO_STEPS
	kit_drop(name);
#endif
	return KIT_VERSION;
}
