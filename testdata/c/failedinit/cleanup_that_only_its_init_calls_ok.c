#include <stdlib.h>

static void *names, *locks;

void registry_destroy(void)
{
	if (names)
		free(names);
}

int registry_init(void)
{
	names = malloc(64);
	if (!names)
		return -1;
	locks = malloc(8);
	if (!locks) {
		registry_destroy();
		return -1;
	}
	return 0;
}

int module_start(void)
{
	return registry_init();
}
