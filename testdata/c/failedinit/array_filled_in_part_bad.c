#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv)
{
	char *copies[4];

	for (int i = 0; i < 4; i++) {
		copies[i] = strdup(argv[0]);
		if (i == argc - 1)
			goto out;
	}
out:
	for (int i = 0; i < 4; i++)
		free(copies[i]); // want c-close-after-failed-init "has not set it"
	return 0;
}
