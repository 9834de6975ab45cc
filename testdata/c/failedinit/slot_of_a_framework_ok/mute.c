#include "module.h"

void mute_done(struct module *module)
{
	if (module->data)
		free(module->data);
}
