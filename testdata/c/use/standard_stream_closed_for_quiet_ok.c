#include <stdio.h>

void run_quietly(FILE *log)
{
	fclose(stdout);
	fputs("done", stdout);
}
