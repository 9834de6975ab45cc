#include <stdio.h>
#include <unistd.h>

static int start_helper(const char *path, FILE **output)
{
	int id = getpid();

	*output = NULL;
	if (id <= 0)
		return 0;
	if (!path[0])
		return id;
	*output = fopen(path, "r");
	return *output ? id : 0;
}

int main(int argc, char **argv)
{
	FILE *output;
	char path[] = "/dev/null";

	if (start_helper(path, &output) == 0)
		return 1;
	fgetc(output);
out:
	fclose(output);
	return 0;
}
