#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void)
{
	char *pair = strdup("key=value"), *value = strchr(pair, '=');

	free(pair);
	printf("released %p.\n", (void *)value);
	return 0;
}
