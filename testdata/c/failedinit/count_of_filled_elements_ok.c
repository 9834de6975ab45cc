#include <stdlib.h>
#include <string.h>

int copy_set(char **names, int count)
{
	char **copies = malloc(count * sizeof(*copies));
	int filled = 0;

	for (int i = 0; i < count; i++) {
		if (!names[i])
			goto fail;
		if (names[i][0])
			copies[filled++] = strdup(names[i]);
	}
	return filled;
fail:
	for (int i = 0; i < filled; i++)
		free(copies[i]);
	free(copies);
	return -1;
}

int main(void)
{
	char *names[] = { NULL };

	return copy_set(names, 1) != -1;
}
