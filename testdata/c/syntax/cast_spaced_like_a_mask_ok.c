/* The header that defines TEXT_PLACE is absent. */
#include <stdlib.h>

int connect_to(int port);
void describe_error(int code, void *text);

int start(int port)
{
	char *text;

	if (connect_to(port) < 0) {
		describe_error(port, (TEXT_PLACE) & text);
		free(text);
		return -1;
	}
	return 0;
}
