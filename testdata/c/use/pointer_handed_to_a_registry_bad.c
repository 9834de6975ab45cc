#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char *option;
static void **registry;
static void register_option(void *storage) { registry = storage; }
void apply_defaults(void **);

void set_up(void)
{
	char *initial = strdup("default");
	option = initial;
	free(initial);
	puts(option); // want c-use-after-release
}
