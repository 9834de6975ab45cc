#include <error.h>
#include <stdlib.h>

int ready(void);

void probe(char *key)
{
	if (!ready()) {
		free(key);
		GIVE_UP;
	}
	free(key); // want c-double-release
}
