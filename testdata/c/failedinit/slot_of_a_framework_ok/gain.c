#include "module.h"

void gain_done(struct module *module)
{
	if (module->data)
		free(module->data);
}
