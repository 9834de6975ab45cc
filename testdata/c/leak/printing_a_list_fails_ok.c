#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

char *format(FILE *log, const char *pattern, va_list list)
{
	char *text = malloc(64);

	if (!text)
		return NULL;
	if (vsnprintf(text, 64, pattern, list) < 0)
		return NULL; // held back by c-defensive-test
	return text;
}
