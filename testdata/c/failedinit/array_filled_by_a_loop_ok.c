#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv)
{
	char **names = malloc(2 * sizeof(*names));

	for (int i = 0; i < 2; i++)
		names[i] = NULL;
	if (argc < 2)
		goto out;
	names[1] = strdup(argv[1]);
out:
	free(names[1]);
	free(names);
	return 0;
}
