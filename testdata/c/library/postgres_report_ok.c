#include "postgres.h"
#include <stdio.h>

int first_byte(FILE *in)
{
	int byte = fgetc(in);

	if (byte == EOF) {
		fclose(in);
		ereport(ERROR, (errmsg("no data")));
	}
	fclose(in);
	return byte;
}
