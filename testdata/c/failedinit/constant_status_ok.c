#include <stdio.h>

static const int DONE = 0;
static const int FAILED = -1;

int count_bytes(const char *path)
{
	int status = DONE, count = 0;
	FILE *file = fopen(path, "r");

	if (!file)
		status = FAILED;
	if (status == DONE) {
		count = 1;
		fclose(file);
	}
	return status == FAILED ? -1 : count;
}
