#include <unistd.h>

int ready(void);

int connect_all(void)
{
	int ends[3][2];
	unsigned k;

	if (ready() < 0)
		goto out;
	return 0;
out:
	for (k = 0; k < 3; k++)
		close(ends[k][1]); // want c-close-after-failed-init
	return -1;
}
