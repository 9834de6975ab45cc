// The handler runs only after a call below it has jumped back, by when the file is open.
#include <setjmp.h>
#include <stdio.h>

void parse(FILE *file, jmp_buf escape);

int load(const char *name)
{
	jmp_buf escape;
	FILE *volatile file;
	int status = 0;

	if (setjmp(escape)) {
		status = -1;
		goto done;
	}
	file = fopen(name, "r");
	if (!file)
		return -1;
	parse(file, escape);
done:
	fclose(file);
	return status;
}
