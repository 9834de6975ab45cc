#include <stdio.h>

static const int DONE = 0;
static const int FAILED = -1;

int count_bytes(const char *path)
{
	int status = DONE, count = 0;
	FILE *file = fopen(path, "r");

	if (!file)
		status = DONE;
	if (status == DONE) {
		count = 1;
		fclose(file); // want c-close-after-failed-init
	}
	return status == FAILED ? -1 : count;
}
