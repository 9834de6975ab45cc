#include <stdio.h>
#include <stdlib.h>

int first_byte(char *data, size_t size)
{
	FILE *in = fmemopen(data, size, "r");
	int byte;

	if (!in)
		return EOF;
	free(data);
	byte = fgetc(in); // want c-release-order
	fclose(in);
	return byte;
}
