#include <string.h>

#define PUT_TEXT(to, text) (sizeof(to) != sizeof(void *) ? strncpy(to, text, sizeof(to)) : strcpy(to, text))

void name_it(char *label, const char *given)
{
	PUT_TEXT(label, given);
}
