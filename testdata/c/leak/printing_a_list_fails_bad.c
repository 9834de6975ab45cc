#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

char *format(FILE *log, const char *pattern, va_list list)
{
	char *text = malloc(64);

	if (!text)
		return NULL;
	if (fflush(log) != 0)
		return NULL; // want c-leak
	return text;
}
