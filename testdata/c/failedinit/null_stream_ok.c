#include <stdio.h>

int main(void)
{
	FILE *file = fopen("/no/such/file", "r");
	if (!file)
		goto out;
	fgetc(file);
out:
	if (file)
		fclose(file);
	return 0;
}
