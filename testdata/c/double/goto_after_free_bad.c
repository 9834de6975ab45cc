#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv)
{
	char *path = strdup(argv[0]);

	free(path);
	if (argc < 2)
		goto out;
	return 0;
out:
	free(path); // want c-double-release "`path` is freed twice"
	return 0;
}
