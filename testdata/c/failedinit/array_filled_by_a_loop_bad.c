#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv)
{
	char **names = malloc(2 * sizeof(*names));

	names[0] = NULL;
	if (argc < 2)
		goto out;
	names[1] = strdup(argv[1]);
out:
	free(names[1]); // want c-close-after-failed-init "has not set it"
	free(names);
	return 0;
}
