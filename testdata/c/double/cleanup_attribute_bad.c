#include <stdlib.h>
#include <string.h>

static void free_string(char **s) { free(*s); }

int main(void)
{
	__attribute__((cleanup(free_string))) char *s = strdup("x");
	free(s);
	return 0; // want c-double-release
}
