#include <stdlib.h>

int prepare(void);
int consume(char *buffer);

int run(void)
{
	char *buffer = NULL;
	int status;

	do {
		status = prepare();
		if (status)
			break;
		buffer = malloc(16);
		status = consume(buffer);
	} while (0);
	free(buffer);
	return status;
}
