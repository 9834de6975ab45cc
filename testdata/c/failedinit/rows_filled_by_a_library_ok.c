#include <unistd.h>

int ready(void);

int connect_all(void)
{
	int ends[3][2];
	unsigned k;

	for (k = 0; k < 3; k++)
		if (pipe(ends[k]) != 0)
			return -1;
	if (ready() < 0)
		goto out;
	return 0;
out:
	for (k = 0; k < 3; k++)
		close(ends[k][1]);
	return -1;
}
