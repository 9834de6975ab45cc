#include <string.h>

#define PUT_TEXT(to, text) strncpy(to, text, sizeof(to))

void name_it(char *label, const char *given)
{
	PUT_TEXT(label, given); // want c-sizeof-mismatch "size of a pointer"
}
