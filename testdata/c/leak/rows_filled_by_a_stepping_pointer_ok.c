#include <stdlib.h>

void draw(char **rows);

int render(int height, int width)
{
	char **rows = malloc(height * sizeof *rows), **row = rows;
	int i, j;

	if (!rows)
		return -1;
	for (j = 0; j < height; j++) {
		if ((*row = malloc(width)) == NULL) {
			for (i = 0; i < j; i++)
				free(rows[i]);
			free(rows);
			return -1;
		}
		row++;
	}
	for (j = 0; j < height; j++)
		free(rows[j]);
	free(rows);
	return 0;
}
