#include <stdio.h>
#include <stdlib.h>

int first_byte(char *data, size_t size)
{
	FILE *in = fmemopen(data, size, "r");
	int byte;

	if (!in)
		return EOF;
	byte = fgetc(in);
	fclose(in);
	free(data);
	return byte;
}
