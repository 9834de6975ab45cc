#include "module.h"

void tone_done(struct module *module)
{
	if (module->data)
		free(module->data);
}
