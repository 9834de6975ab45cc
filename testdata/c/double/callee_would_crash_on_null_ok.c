#include <stdlib.h>

static int prime(int *cell)
{
	*cell = 1;
	return 0;
}

static int *cell_new(void)
{
	int *cell = malloc(sizeof *cell);

	if (prime(cell) != 0) {
		free(cell);
		cell = NULL;
	}
	return cell;
}

int *build(char *scratch)
{
	int *cell;

	free(scratch);
	cell = cell_new();
	if (!cell)
		free(scratch);
	return cell;
}
