#include <stdio.h>

void run_quietly(FILE *log)
{
	fclose(log);
	fputs("done", log); // want c-use-after-release
}
