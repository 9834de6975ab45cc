#include <stdio.h>

void show_all(char **names, FILE *file)
{
	do {
		if (*names)
			file = fopen(*names++, "r");
		fgetc(file);
		fclose(file);
	} while (*names);
}
