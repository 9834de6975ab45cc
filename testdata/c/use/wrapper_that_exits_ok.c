#include <stdio.h>
#include <stdlib.h>

static void complain(const char *why)
{
	puts(why);
	exit(0);
}

int main(int argc, char **argv)
{
	char *buffer = calloc(1, 8);
	if (argc < 2) {
		free(buffer);
		complain("no argument");
	}
	buffer[0] = 1;
	free(buffer);
	return 0;
}
