#include <stdio.h>

void show_all(char **names, FILE *file)
{
	do {
		if (*names)
			file = fopen(*names++, "r");
		fgetc(file); // want c-use-after-release
		fclose(file);
	} while (getchar() != EOF);
}
