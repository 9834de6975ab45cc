#include "module.h"

void pan_done(struct module *module)
{
	if (module->data)
		free(module->data);
}
