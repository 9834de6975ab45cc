#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void)
{
	char *pair = strdup("key=value"), *value = strchr(pair, '=');

	free(pair);
	printf("released %s.\n", value); // want c-use-after-release
	return 0;
}
