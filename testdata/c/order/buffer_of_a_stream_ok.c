#include <stdio.h>
#include <stdlib.h>

void write_all(FILE *out)
{
	char *buffer = malloc(4096);

	setvbuf(out, buffer, _IOFBF, 4096);
	fputs("done", out);
	fclose(out);
	free(buffer);
}
