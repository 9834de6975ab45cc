#include <stdlib.h>

int main(void)
{
	char *old = calloc(1, 8), *grown = realloc(old, 4096);
	if (!grown) {
		free(old);
		return 1;
	}
	int first = old[0]; // want c-use-after-release
	free(grown);
	return first;
}
