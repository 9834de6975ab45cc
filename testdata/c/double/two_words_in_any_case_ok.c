#include <stdlib.h>
#include <strings.h>

void serve(char *body, const char *verb)
{
	if (strcasecmp(verb, "get") == 0)
		free(body);
	if (strcasecmp(verb, "put") == 0)
		free(body);
}
