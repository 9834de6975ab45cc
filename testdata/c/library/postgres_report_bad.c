#include "postgres.h"
#include <stdio.h>

int first_byte(FILE *in)
{
	int byte = fgetc(in);

	if (byte == EOF) {
		fclose(in);
		ereport(WARNING, (errmsg("no data")));
	}
	fclose(in); // want c-double-release
	return byte;
}
