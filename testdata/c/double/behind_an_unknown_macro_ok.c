#include <stdlib.h>
#include "absent.h"

int load(char *text);

void consume(char *text)
{
	if (load(text) < 0) {
		free(text);
		REJECT("cannot load");
	}
	free(text);
}
