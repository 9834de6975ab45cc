#include <stdio.h>

void show_all(char **names, FILE *file)
{
	do {
		if (*names)
			file = fopen(*names++, "r");
		fgetc(file); // held back by c-later-turn
		fclose(file);
	} while (*names);
}
