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
	if (is_usable(log))
		fclose(log); // held back by c-asked-of
	return -1;
}
