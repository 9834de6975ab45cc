#include <stdlib.h>
#include <strings.h>

void serve(char *body, const char *verb, const char *other)
{
	if (strcasecmp(verb, "get") == 0)
		free(body);
	if (strcasecmp(other, "put") == 0)
		free(body); // want c-double-release
}
