#include <dirent.h>
#include <stdio.h>

int main(void)
{
	DIR *dir = opendir("/");
	if (!dir)
		return 1;
	struct dirent *entry = readdir(dir);
	const char *name = entry ? entry->d_name : "";
	closedir(dir);
	puts(name); // want c-release-order
	return 0;
}
