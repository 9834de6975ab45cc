#include <dirent.h>
#include <stdio.h>

int main(void)
{
	DIR *dir = opendir("/");
	if (!dir)
		return 1;
	struct dirent *entry = readdir(dir);
	const char *name = entry ? entry->d_name : "";
	puts(name);
	closedir(dir);
	return 0;
}
