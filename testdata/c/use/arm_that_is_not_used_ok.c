#include <stdlib.h>
#include <string.h>

size_t measure(char *text)
{
#ifdef NOT_USED
	free(text);
#endif
	return strlen(text);
}
