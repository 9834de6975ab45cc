#include <stdlib.h>

char *attempt(void);

char *fetch(int retries)
{
	char *error = NULL;

	for (int i = 0; i <= retries; i++) {
		if (!(error = attempt()))
			break;
		free(error);
	}
	return error; // want c-use-after-release
}
