#include "module.h"

void echo_done(struct module *module)
{
	if (module->data)
		free(module->data);
}
