#include "module.h"

int echo_init(struct module *module)
{
	module->data = malloc(8);
	if (!getenv("ECHO")) {
		free(module->data); // want c-close-after-failed-init "released but still set"
		return -1;
	}
	return 0;
}
