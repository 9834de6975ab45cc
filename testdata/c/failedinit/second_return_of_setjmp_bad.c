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
	if (remove("lock") < 0)
		goto done;
	file = fopen(name, "r");
	if (!file)
		return -1;
	parse(file, escape);
done:
	fclose(file); // want c-close-after-failed-init
	return status;
}
