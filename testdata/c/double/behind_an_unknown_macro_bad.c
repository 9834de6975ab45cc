#include <stdlib.h>
#include "absent.h"

int load(char *text);

void consume(char *text)
{
	if (load(text) < 0) {
		free(text);
		LOG_ERROR("cannot load");
	}
	free(text); // want c-double-release
}
