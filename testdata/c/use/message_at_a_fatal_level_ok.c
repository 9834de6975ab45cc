#include <stdio.h>
#include <stdlib.h>

int is_ending;

void report(int level, const char *format, ...)
{
	fputs(format, stderr);
	if (level > 1 && !is_ending)
		exit(1);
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
	byte = fgetc(file);
	fclose(file);
	return byte;
}
