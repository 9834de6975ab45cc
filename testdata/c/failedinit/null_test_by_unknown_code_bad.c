#include <stdio.h>

int is_usable(const void *pointer);
int prepare(void);

int run(void)
{
	FILE *log = NULL;

	if (prepare() < 0)
		goto fail;
	return 0;
fail:
	fclose(log); // want c-close-after-failed-init
	return -1;
}
