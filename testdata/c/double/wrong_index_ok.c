#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv)
{
	char **copies = calloc(3, sizeof(*copies));
	int i, j;

	for (i = 0; i < 3; i++) {
		copies[i] = strdup(argv[0]);
		if (i == argc)
			break;
	}
	for (j = 0; j <= i && j < 3; j++)
		free(copies[j]);
	free(copies);
	return 0;
}
