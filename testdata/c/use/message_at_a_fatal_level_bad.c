#include <stdio.h>
#include <stdlib.h>

int is_ending;

void report(int level, const char *format, ...)
{
	fputs(format, stderr);
}

int first_byte(const char *name)
{
	FILE *file = fopen(name, "r");
	int byte;

	if (!file)
		return -1;
	if (fseek(file, 8, SEEK_SET) != 0) {
		fclose(file);
		report(2, "%s is too short", name);
	}
	byte = fgetc(file); // want c-use-after-release
	fclose(file);
	return byte;
}
