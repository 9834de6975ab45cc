#include <stdio.h>

int first_byte(void)
{
	FILE *file = fopen("/etc/tool", "r");
	int byte;

	if (!file)
		file = fopen("/usr/lib/tool", "r");
	if (!file)
		return -1;
	byte = fgetc(file);
	return byte; // want c-leak
}
