#include <stdlib.h>
#include <string.h>

size_t measure(char *text)
{
#ifndef NOT_USED
	free(text);
#endif
	return strlen(text); // want c-use-after-release
}
