#include <stdio.h>

int main(void)
{
	FILE *file = fopen("/no/such/file", "r");
	if (!file)
		goto out;
	fgetc(file);
out:
	fclose(file); // want c-close-after-failed-init "does not accept null"
	return 0;
}
