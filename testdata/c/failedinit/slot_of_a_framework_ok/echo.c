#include "module.h"

int echo_init(struct module *module)
{
	module->data = malloc(8);
	if (!getenv("ECHO")) {
		free(module->data); // held back by c-shared-slot
		return -1;
	}
	return 0;
}
